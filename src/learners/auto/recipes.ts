import type * as v from "valibot";
import { Boost } from "../boost/boost.js";
import { boostOptions } from "../boost/options.js";
import { cfim } from "../cfim/cfim.js";
import { CFIM_IN_AUTO } from "../cfim/options.js";
import { FORMAT_1_HUWRS, FORMAT_1_HUWRS_IP } from "../huwrs/format-1-options.js";
import { huwrs, huwrsIp } from "../huwrs/huwrs.js";
import type { Learner, OptionsOf } from "../learner.js";
import { Linear, linearOptions } from "../linear/linear.js";
import { Logistic, logisticOptions } from "../logistic/logistic.js";
import { naiveBayes } from "../naive-bayes/naive-bayes.js";
import type { SamplingContext } from "../sampling/with-reservoir.js";

/**
 * A quick member follows the present, and seldom rests, since it would fall behind. A slow one fits a long stretch of
 * the reservoir now and then. A side member learns each chunk by itself, at more cost, and starts with less weight.
 */
export type Role = "quick" | "slow" | "side";

interface Recipe<Entries extends v.ObjectEntries = v.ObjectEntries> {
  readonly role: Role;
  readonly options: Entries;
  /** Where its defaults as a member differ from the learner's own. */
  readonly defaults?: Readonly<Record<string, unknown>>;
  create(options: OptionsOf<Entries>, context: SamplingContext): Learner;
}

const boosting = {
  options: boostOptions,
  create: (options, context) => new Boost(options, context),
} satisfies Partial<Recipe<typeof boostOptions>>;

const fewTrees = { members: 8, subspace: [0.3, 0.7], classlessWeight: false };

const recipes = {
  linear: {
    role: "quick",
    options: linearOptions,
    create: (options, context) => new Linear(options, context),
  } satisfies Recipe<typeof linearOptions>,
  boost: { ...boosting, role: "quick" },
  logistic: {
    role: "slow",
    options: logisticOptions,
    create: (options, context) => new Logistic(options, context),
  } satisfies Recipe<typeof logisticOptions>,
  "slow-boost": {
    ...boosting,
    role: "slow",
    defaults: {
      treesPerChunk: 1,
      chunksPerRound: 8,
      rate: 0.15,
      l2: 3,
      sampleSize: 2_000,
      memory: 8_000,
      evenShare: 1,
    },
  },
  "huwrs-ip": { ...huwrsIp, role: "side", defaults: { ...fewTrees, ...FORMAT_1_HUWRS_IP } },
  cfim: { ...cfim, role: "side", defaults: CFIM_IN_AUTO },
  huwrs: { ...huwrs, role: "side", defaults: { ...fewTrees, ...FORMAT_1_HUWRS } },
  "naive-bayes": { ...naiveBayes, role: "side" },
} as const;

export type MemberName = keyof typeof recipes;
export const RECIPES: Readonly<Record<MemberName, Recipe>> = recipes;
