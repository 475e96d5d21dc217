import { isDeepStrictEqual } from "node:util";
import { checkDefaultLabel, resolveSettings, splitOptions } from "../../events/options.js";
import { isAmong } from "../../features/classes.js";
import { describe, Refusal } from "../../features/refusal.js";
import { internalsOf } from "../../model/classifier.js";
import { format1Defaults } from "../../model/migrations/format-1-options.js";
import { type ResolvedOptions, resolveOptions } from "../../model/options.js";
import { DEFAULT_FEEDBACK, OPTION_LIMITS } from "../limits.js";
import { type FeedbackSettings, ServiceError } from "../service.js";
import { HostedMachine } from "./hosted-machine.js";

/** The library refuses a bad option with a `TypeError`, and a bad label with a `Refusal`. */
export function orInvalid<Result>(step: () => Result): Result {
  try {
    return step();
  } catch (error) {
    throw error instanceof TypeError || error instanceof Refusal ? new ServiceError("invalid", error.message) : error;
  }
}

/** Its size is checked before any memory is spent on it. */
export function createMachine(options: Record<string, unknown>, feedback: FeedbackSettings): HostedMachine {
  const hosted = orInvalid(() => {
    checkSize(resolveOptions(splitOptions(options).others).options);
    // History gives the default label's class its place from the start.
    return HostedMachine.create({ ...options, feedback: { defaultLabel: feedback.defaultLabel } });
  });
  return disposedIfRefused(hosted, () => applyFeedback(hosted, feedback));
}

/** `held` are the settings of the model that it is to replace. A new model of events brings its own. */
export function loadInstallable(
  save: Uint8Array,
  held: FeedbackSettings | undefined,
  isOwnVersion: boolean,
): [HostedMachine, FeedbackSettings] {
  let hosted: HostedMachine;
  try {
    hosted = HostedMachine.load(save);
  } catch (error) {
    throw new ServiceError("invalid", (error as Error).message);
  }
  const feedback = held ?? (hosted.isPlain ? DEFAULT_FEEDBACK : hosted.machine.settings.feedback);
  disposedIfRefused(hosted, () => {
    if (hosted.machine.predictOnly) {
      throw new ServiceError("invalid", "a predict-only model cannot learn; send a full save");
    }
    checkSize(hosted.options);
    if (held !== undefined && !isOwnVersion) checkSpelling(held, hosted);
    applyFeedback(hosted, feedback);
  });
  return [hosted, feedback];
}

/** If the settings are refused, nothing has changed. */
export function applyFeedback({ machine }: HostedMachine, { auditShare, ...own }: FeedbackSettings): void {
  orInvalid(() => {
    const { feedback } = resolveSettings({ feedback: own });
    checkDefaultLabel(feedback, machine.model.options);
    const { weightRefuser } = internalsOf(machine.model).encoder;
    if (auditShare && weightRefuser !== undefined) {
      throw new TypeError(`feedback.auditShare needs weights, which learner "${weightRefuser}" does not take`);
    }
    if (auditShare && own.defaultLabel !== undefined) {
      throw new TypeError("feedback.auditShare cannot go with a defaultLabel, which would count unflagged rows twice");
    }
    machine.setFeedback(feedback);
  });
}

function disposedIfRefused(hosted: HostedMachine, check: () => void): HostedMachine {
  try {
    check();
    return hosted;
  } catch (error) {
    hosted.dispose();
    throw error;
  }
}

function checkSize(options: Readonly<Record<string, unknown>>): void {
  for (const member of Object.values(options.memberOptions ?? {})) checkSize(member);
  for (const [option, most] of Object.entries(OPTION_LIMITS)) {
    if (Number(options[option]) > most) {
      throw new ServiceError("invalid", `option "${option}" is ${options[option]}; a server allows at most ${most}`);
    }
  }
}

/** A model may be created again with the same options, or with feedback settings alone. */
export function checkRecreation(
  name: string,
  held: ResolvedOptions,
  given: ResolvedOptions,
  sent: { options: object; feedback: object | undefined },
): void {
  if (sent.feedback !== undefined && Object.keys(sent.options).length === 0) return;
  const differing = differingOptions(held, given);
  if (differing.length === 0) return;
  // The request that created a model under format 1's defaults still names that model.
  const defaults = format1Defaults(given.learner, "mix" in sent.options ? given.mix : undefined);
  const unsent = Object.entries(defaults).filter(([option]) => !(option in sent.options));
  if (differingOptions(held, { ...given, ...Object.fromEntries(unsent) }).length === 0) return;
  const cause = `the model "${name}" exists with other options (${differing.join(", ")})`;
  throw new ServiceError("conflict", `${cause}; to change only its feedback settings, send them alone`);
}

function differingOptions(held: ResolvedOptions, given: ResolvedOptions): string[] {
  // As JSON values, so that neither the order of keys nor an undefined one counts.
  const [one, other] = [held, given].map((options) => JSON.parse(JSON.stringify(options)));
  return Object.keys({ ...one, ...other }).filter((key) => !isDeepStrictEqual(one[key], other[key]));
}

/** A default label in another spelling would show only weeks later, as a class of its own. */
function checkSpelling({ defaultLabel }: FeedbackSettings, hosted: HostedMachine): void {
  const { classes } = hosted.status();
  if (hosted.options.classes !== undefined) return;
  if (defaultLabel === undefined || classes.length < 2 || isAmong(defaultLabel, classes)) return;
  const cause = `feedback.defaultLabel is ${describe(defaultLabel)}, which is no class of this snapshot`;
  throw new ServiceError("invalid", `${cause}; change the setting first`);
}
