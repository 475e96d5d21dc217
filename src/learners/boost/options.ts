import type { OptionsOf } from "../learner.js";
import * as v from "../option-schema.js";
import { numberIn, wholeNumberIn } from "../option-types.js";

export const boostOptions = {
  trees: v.optional(wholeNumberIn(1, 256), 96),
  treesPerChunk: v.optional(wholeNumberIn(1, 64), 6),
  depth: v.optional(wholeNumberIn(1, 6), 5),
  rate: v.optional(numberIn(0.001, 1), 0.3),
  l2: v.optional(numberIn(0.01, 1_000), 1.5),
  bins: v.optional(wholeNumberIn(2, 31), 31),
  sparseFeatures: v.optional(wholeNumberIn(1, 16_384), 256),
  archiveSize: v.optional(wholeNumberIn(2, 100_000), 8_000),
  sampleSize: v.optional(wholeNumberIn(2, 100_000), 1_000),
  chunksPerRound: v.optional(wholeNumberIn(1, 1_000), 1),
  memory: v.optional(wholeNumberIn(1, 1_000_000), 4_000),
  evenShare: v.optional(numberIn(0, 1), 0.004),
};

export type BoostOptions = OptionsOf<typeof boostOptions>;
