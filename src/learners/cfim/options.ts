import type { OptionsOf } from "../learner.js";
import * as v from "../option-schema.js";
import { flag, numberIn, oneOf, wholeNumberIn } from "../option-types.js";

export const cfimOptions = {
  members: v.optional(wholeNumberIn(1, 100), 5),
  purity: v.optional(numberIn(0.5, 1), 0.995),
  minSplit: v.optional(wholeNumberIn(2, 100_000), 24),
  maxDepth: v.optional(wholeNumberIn(1, 64), 8),
  iterations: v.optional(wholeNumberIn(0, 100), 1),
  sparseFeatures: v.optional(wholeNumberIn(1, 16_384), 2_048),
  weighting: v.optional(oneOf("accuracy", "balanced"), "balanced"),
  driftMargin: v.optional(numberIn(0, 1), 0.1),
  rareRatio: v.optional(numberIn(0, 0.5), 0.1),
  minCommonRows: v.optional(wholeNumberIn(0, 100_000), 200),
  rareSet: v.optional(flag(), true),
  misclassifiedSet: v.optional(flag(), true),
  incremental: v.optional(flag(), false),
};

export type CfimOptions = OptionsOf<typeof cfimOptions>;
