import { huwrsOptions } from "../../huwrs/options.js";
import type { OptionsOf } from "../../learner.js";
import * as v from "../../option-schema.js";
import { numberIn, wholeNumberIn } from "../../option-types.js";

/** Those of `huwrs-ip`, defaults included, so that a comparison shows the methods and not their trees. */
const { members, bins, sparseFeatures, maxDepth, minLeaf, archiveSize } = huwrsOptions;
const commonOptions = { members, bins, sparseFeatures, maxDepth, minLeaf, archiveSize };
const slices = wholeNumberIn(1, 100);
/** Rare rows to a common one in a tree's training set. The greatest takes every row of the largest archive. */
const balance = v.optional(numberIn(0, 1e7), 1);

export const gaoOptions = { ...commonOptions, slices: v.optional(slices, 3), balance };

export const seraOptions = { ...commonOptions, balance };

export const learnppNieOptions = {
  ...commonOptions,
  slices: v.optional(slices, 5),
  ageSlope: v.optional(numberIn(0, 5), 0.5),
  ageMidpoint: v.optional(numberIn(0, 100), 10),
};

export type CommonOptions = OptionsOf<typeof commonOptions>;
export type GaoOptions = OptionsOf<typeof gaoOptions>;
export type SeraOptions = OptionsOf<typeof seraOptions>;
export type LearnppNieOptions = OptionsOf<typeof learnppNieOptions>;
