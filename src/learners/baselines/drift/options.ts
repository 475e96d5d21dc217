import type { OptionsOf } from "../../learner.js";
import * as v from "../../option-schema.js";
import { flag, oneOf, wholeNumberIn } from "../../option-types.js";

const memberCount = wholeNumberIn(1, 100);

export const ensembleOptions = {
  base: v.optional(oneOf("hoeffding-tree", "random-tree", "random-forest", "svm"), "hoeffding-tree"),
  members: v.optional(memberCount, 10),
};
export type EnsembleOptions = OptionsOf<typeof ensembleOptions>;

export const aweOptions = { ...ensembleOptions, members: v.optional(memberCount, 15) };

export const leveragingOptions = { ...ensembleOptions, outputCodes: v.optional(flag(), false) };
export type LeveragingOptions = OptionsOf<typeof leveragingOptions>;
