import * as v from "valibot";
import type { OptionsOf } from "../learner.js";
import { flag, numberIn, oneOf, wholeNumberIn } from "../option-types.js";
import { parseOptions } from "../parse-options.js";
import { type MemberName, RECIPES } from "./recipes.js";

const MEMBERS = Object.keys(RECIPES) as MemberName[];

export type MemberOptions = Partial<Record<MemberName, Readonly<Record<string, unknown>>>>;

export const autoOptions = {
  mix: v.optional(
    v.pipe(
      v.array(oneOf(...MEMBERS), "must be a list of learners"),
      v.check(
        (names) => names.length > 0 && new Set(names).size === names.length,
        "must list at least one learner, each once",
      ),
    ),
    (): MemberName[] => ["linear", "boost", "logistic", "slow-boost", "huwrs-ip", "cfim"],
  ),
  // `completeOptions` checks what it holds.
  memberOptions: v.optional(
    v.custom<MemberOptions>(() => true),
    {},
  ),
  archiveSize: v.optional(wholeNumberIn(2, 100_000), 16_000),
  restBelow: v.optional(numberIn(0, 1), 0.015),
  concepts: v.optional(wholeNumberIn(0, 16), 4),
  trackShares: v.optional(flag(), true),
};

export type AutoOptions = OptionsOf<typeof autoOptions>;

/** Fills in every option of every member, so that a save means the same whatever the defaults become. */
export function completeOptions(options: AutoOptions): Partial<AutoOptions> {
  const { mix } = options;
  const given = parseOptions(
    Object.fromEntries(mix.map((name) => [name, v.optional(v.unknown(), {})])),
    options.memberOptions,
    '"memberOptions"',
  );
  const members = mix.map((name) => {
    const { options: entries, defaults } = RECIPES[name];
    // These members draw on auto's reservoir.
    const { archiveSize, ...shared } = entries;
    const own = RECIPES[name].role === "side" ? entries : shared;
    return [name, Object.freeze(parseOptions(own, given[name], `member "${name}"`, defaults))];
  });
  return { memberOptions: Object.freeze(Object.fromEntries(members)) };
}
