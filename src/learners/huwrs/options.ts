import { BINS } from "../../wasm/kernels.js";
import type { OptionsOf } from "../learner.js";
import * as v from "../option-schema.js";
import { checkedBy, flag, isNumberIn, numberIn, oneOf, wholeNumberIn } from "../option-types.js";

function faultOfRange(given: unknown): string | undefined {
  if (!Array.isArray(given) || given.length !== 2 || ![...given].every((share) => isNumberIn(share, 0, 1)))
    return "must be two shares, such as [0.3, 0.7]";
  return given[0] > given[1] ? "must give the smaller share first" : undefined;
}

/** What `preset: "paper"` changes, besides the priors of selection. Our copy of the paper has no settings, so the first two fill gaps. */
const PAPER = { subspace: [0.3, 0.7], retrainBelow: 0.9, bagging: false };
const PAPER_IP = { ...PAPER, minRareRows: 0, maxFill: 100_000, archiveSize: 100_000 };

export const huwrsOptions = {
  preset: { ...v.optional(oneOf("paper")), defaults: PAPER },
  members: v.optional(wholeNumberIn(1, 1_000), 30),
  subspace: v.optional(checkedBy<[number, number]>(faultOfRange), () => [0.8, 1] as [number, number]),
  bins: v.optional(wholeNumberIn(2, BINS - 1), BINS - 1),
  sparseFeatures: v.optional(wholeNumberIn(1, 16_384), 256),
  maxDepth: v.optional(wholeNumberIn(1, 255), 24),
  minLeaf: v.optional(wholeNumberIn(1, 100_000), 4),
  bagging: v.optional(flag(), true),
  driftFactor: v.optional(numberIn(0, 100_000), 1),
  retrainBelow: v.optional(numberIn(0, 1)),
  classlessWeight: v.optional(flag(), true),
  archiveSize: v.optional(wholeNumberIn(2, 100_000), 2_000),
};

export const huwrsIpOptions = {
  ...huwrsOptions,
  preset: { ...huwrsOptions.preset, defaults: PAPER_IP },
  selection: v.optional(oneOf("naive-bayes", "latest"), "naive-bayes"),
  selectAbove: v.optional(numberIn(0, 1), 0.5),
  minRareRows: v.optional(wholeNumberIn(0, 100_000), 50),
  maxFill: v.optional(numberIn(0, 100_000), 0.5),
  forgetting: v.optional(oneOf("oldest", "least-reused"), "oldest"),
};

export type HuwrsOptions = OptionsOf<typeof huwrsOptions>;
export type HuwrsIpOptions = OptionsOf<typeof huwrsIpOptions>;
