import { describe } from "../../features/refusal.js";
import { isRecord } from "../../features/type-guards.js";
import type { OptionsOf } from "../learner.js";
import * as v from "../option-schema.js";
import { checkedBy, flag, numberIn, oneOf, quoted, unchecked, wholeNumberIn } from "../option-types.js";
import { frozenOptions, parseOptions } from "../parse-options.js";
import { type MemberName, RECIPES } from "./recipes.js";

const MEMBERS = Object.keys(RECIPES) as MemberName[];

function faultOfMix(given: unknown): string | undefined {
  if (!Array.isArray(given)) return "must be a list of learners";
  for (const name of given)
    if (!MEMBERS.includes(name)) return `must be one of ${quoted(MEMBERS)}, not ${describe(name)}`;
  return given.length > 0 && new Set(given).size === given.length
    ? undefined
    : "must list at least one learner, each once";
}

export type MemberOptions = Partial<Record<MemberName, Readonly<Record<string, unknown>>>>;

export const autoOptions = {
  mix: v.optional(checkedBy<MemberName[]>(faultOfMix), (): MemberName[] => [
    "linear",
    "boost",
    "logistic",
    "slow-boost",
    "huwrs-ip",
    "cfim",
  ]),
  // `completeOptions` checks the names and the options, which depend on `mix`.
  memberOptions: v.optional(
    v.custom<MemberOptions>(
      (given) => isRecord(given) && Object.values(given).every((own) => own === undefined || isRecord(own)),
      "must map each member's name to an object of its options",
    ),
    {},
  ),
  archiveSize: v.optional(wholeNumberIn(2, 100_000), 16_000),
  emphasis: v.optional(numberIn(0, 10), 0),
  lead: v.optional(oneOf("quick", "slow"), "quick"),
  restBelow: v.optional(numberIn(0, 1), 0.015),
  concepts: v.optional(wholeNumberIn(0, 16), 4),
  trackShares: v.optional(flag(), true),
};

export type AutoOptions = OptionsOf<typeof autoOptions>;

/** Fills in every option of every member, so that a save means the same whatever the defaults become. */
export function completeOptions(options: AutoOptions): Partial<AutoOptions> {
  const { mix } = options;
  const given = parseOptions(
    Object.fromEntries(mix.map((name) => [name, v.optional(unchecked(), {})])),
    options.memberOptions,
    '"memberOptions"',
  );
  const members = mix.map((name) => {
    const { options: entries, defaults } = RECIPES[name];
    // These members draw on auto's reservoir.
    const { archiveSize, ...shared } = entries;
    const own = RECIPES[name].role === "side" ? entries : shared;
    const parsed = parseOptions(own, given[name], `member "${name}"`, defaults);
    return [name, frozenOptions(Object.entries(parsed))];
  });
  return { memberOptions: Object.freeze(Object.fromEntries(members)) };
}
