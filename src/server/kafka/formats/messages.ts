import * as v from "valibot";
import { isLabel } from "../../../features/classes.js";
import { LIMITS } from "../../../features/limits.js";
import type { Label, Row } from "../../../features/row.js";
import { flag, numberIn, wholeNumberIn } from "../../../learners/option-types.js";
import type { Outcome } from "../../engine/commands.js";
import { MODEL_NAME, SERVER_LIMITS } from "../../limits.js";
import type { Id } from "../../service.js";
import { closed, invalid, parseMessage } from "./parse.js";

// The messages that anyone may have written. docs/scaling.md describes them.

const { idLength } = SERVER_LIMITS;
const id = v.custom<Id>(
  (given) => Number.isSafeInteger(given) || (typeof given === "string" && given.length > 0 && isShortId(given)),
  `must be a whole number, or a string of 1 to ${idLength} characters`,
);
/** In code points, as the HTTP routes count. */
const isShortId = (text: string): boolean =>
  text.length <= idLength || (text.length <= 2 * idLength && [...text].length <= idLength);
const label = v.custom<Label>(
  (given) => isLabel(given) && String(given).length <= LIMITS.nameLength,
  `must be a number, a boolean, or a string of up to ${LIMITS.nameLength} characters`,
);
/** The classifier checks a row as it encodes it, and names the field. */
const row = v.custom<Row>(() => true);
const listOf = <Item extends v.GenericSchema>(item: Item) => v.array(item, "must be an array");
const weights = v.optional(listOf(v.number("must be a number")));
const whole = wholeNumberIn(0, Number.MAX_SAFE_INTEGER);
const token = v.pipe(v.string("must be a string"), v.maxLength(64, "must be at most 64 characters long"));

export const feedbackSettings = closed({
  maxRows: wholeNumberIn(1, SERVER_LIMITS.rememberedRows),
  maxAgeSeconds: v.pipe(v.number("must be a number"), v.finite("must be finite"), v.gtValue(0, "must be above 0")),
  defaultLabel: v.optional(label),
  correctionSeconds: v.optional(numberIn(0, Number.MAX_SAFE_INTEGER)),
  auditShare: v.optional(numberIn(1 / LIMITS.mostWeight, 1)),
});

export const upload = closed({ partition: whole, key: token, first: whole, last: whole, parts: whole });
/** Where to find bytes that are too many for one message. */
export type Upload = v.InferOutput<typeof upload>;

const ofType = <const Type extends string, Entries extends v.ObjectEntries>(type: Type, entries: Entries) =>
  closed({ version: whole, type: v.literal(type), receipt: v.optional(token), ...entries });

const command = v.variant(
  "type",
  [
    ofType("learn", { rows: listOf(row), labels: listOf(label), ids: v.optional(listOf(id)), weights }),
    ofType("feedback", { ids: listOf(id), labels: listOf(label), weights, correct: v.optional(flag()) }),
    ofType("remember", {
      ids: listOf(v.nullable(id)),
      rows: listOf(row),
      predicted: listOf(v.nullable(label)),
      standsFor: v.optional(listOf(numberIn(1, LIMITS.mostWeight))),
      codes: v.optional(listOf(v.string("must be a string"))),
      since: v.optional(whole),
      time: v.optional(whole),
    }),
    ofType("expire", { time: whole }),
    ofType("create", { options: v.custom<Record<string, unknown>>(Boolean), feedback: v.optional(feedbackSettings) }),
    ofType("install", { upload, undoAfter: v.optional(whole) }),
    ofType("decide", { decision: v.unknown() }),
    ofType("keep", {}),
    ofType("delete", {}),
    ofType("large", { upload }),
  ],
  'must be "learn" or "feedback"',
);

/** A message of the labels topic. */
export type Command = v.InferOutput<typeof command>;
/** What a sender gives, for each type. */
export type Order<Each = Command> = Each extends Command
  ? { readonly [Key in keyof Omit<Each, "version">]: Readonly<Each[Key]> }
  : never;

export function parseCommand(value: Buffer | null): Command {
  const parsed = parseMessage(command, value);
  const [first, ...others] = Object.entries(parsed).filter(([, list]) => Array.isArray(list)) as [string, unknown[]][];
  const odd = others.find(([, list]) => list.length !== first[1].length);
  if (odd === undefined) return parsed;
  throw invalid(`${first[0]} and ${odd[0]} must be of one length, not ${first[1].length} and ${odd[1].length}`);
}

const NAME_RULE = "must be a model's name";

export function parseModelKey(key: Buffer | null): string {
  const name = key?.toString() ?? "";
  if (!MODEL_NAME.test(name)) throw invalid(`the message's key ${NAME_RULE}`);
  return name;
}

const event = closed({
  version: whole,
  model: v.pipe(v.string(NAME_RULE), v.regex(MODEL_NAME, NAME_RULE)),
  id: v.optional(id),
  row,
  remember: v.optional(flag()),
});

export type Event = v.InferOutput<typeof event>;
export const parseEvent = (value: Buffer | null): Event => parseMessage(event, value);

/** What a trainer says of a command. */
export interface Receipt extends Outcome {
  /** The position of a checkpoint that has it, if one followed at once. */
  readonly published?: number;
}
