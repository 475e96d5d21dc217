import type { OptionsOf } from "../learner.js";
import * as v from "../option-schema.js";
import { flag, numberIn, oneOf, wholeNumberIn } from "../option-types.js";

/** What `preset: "paper"` changes, beside the steps in departures.ts. */
const PAPER = { weighting: "accuracy", minCommonRows: 0, incremental: false };

/** In `auto`, the other members follow the present, so a few fixed trees are enough. */
export const CFIM_IN_AUTO = { members: 3, minSplit: 12, iterations: 1, rareRatio: 0.1, incremental: false };

export const cfimOptions = {
  preset: { ...v.optional(oneOf("paper")), defaults: PAPER },
  members: v.optional(wholeNumberIn(1, 100), 5),
  purity: v.optional(numberIn(0.5, 1), 0.995),
  minSplit: v.optional(wholeNumberIn(2, 100_000), 8),
  maxDepth: v.optional(wholeNumberIn(1, 64), 8),
  iterations: v.optional(wholeNumberIn(0, 100), 0),
  sparseFeatures: v.optional(wholeNumberIn(1, 16_384), 2_048),
  weighting: v.optional(oneOf("accuracy", "balanced"), "balanced"),
  driftMargin: v.optional(numberIn(0, 1), 0.1),
  rareRatio: v.optional(numberIn(0, 0.5), 0.125),
  minCommonRows: v.optional(wholeNumberIn(0, 100_000), 200),
  rareSet: v.optional(flag(), true),
  misclassifiedSet: v.optional(flag(), true),
  incremental: v.optional(flag(), true),
};

export type CfimOptions = OptionsOf<typeof cfimOptions>;
