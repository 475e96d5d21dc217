import { baselines } from "../../src/evaluate/index.js";
import { Cfim, cfim } from "../../src/learners/cfim/cfim.js";
import { type Departures, departuresOf } from "../../src/learners/cfim/departures.js";
import { cfimStreams } from "./cfim-streams.js";
import type { Experiment } from "./experiment.js";
import type { Loader } from "./sources.js";

const ENSEMBLES = {
  AWE: { learner: baselines.awe },
  AUE: { learner: baselines.aue },
  OZA: { learner: baselines["oza-bag-adwin"] },
  LB: { learner: baselines["leveraging-bag"], outputCodes: true },
};
const BASES = { RT: "random-tree", RF: "random-forest", SVM: "svm" };
export const TWELVE_BASELINES: Record<string, object> = Object.fromEntries(
  Object.entries(ENSEMBLES).flatMap(([ensemble, options]) =>
    Object.entries(BASES).map(([name, base]) => [`${ensemble}-${name}`, { ...options, base }]),
  ),
);

export const DEFAULT = { learner: "cfim" };
export const PRESET = { ...DEFAULT, preset: "paper" };

/** A contender that is the default but for steps that have no option. Its own name keeps its runs apart. */
function variant(name: string, changed: Partial<Departures>): Record<string, object> {
  const learner: typeof cfim = {
    ...cfim,
    name,
    create: (options, context) => new Cfim(options, context, { ...departuresOf(options), ...changed }),
  };
  return { [name]: { learner } };
}

export function cfimExperiments(load: Loader): Experiment[] {
  const onText = {
    streams: cfimStreams(load),
    metrics: ["accuracy", "meanChunkKappa", "kappa"],
    tableRows: "contenders",
  } as const;
  const partsOf = (name: string, whole: object): Record<string, object> => ({
    [name]: whole,
    [`${name}, no rare-class set`]: { ...whole, rareSet: false },
    [`${name}, no misclassified set`]: { ...whole, misclassifiedSet: false },
    // No gap between accuracies exceeds 1.
    [`${name}, no adaptive selection`]: { ...whole, driftMargin: 1 },
  });
  return [
    {
      ...onText,
      name: "cfim",
      title: "CFIM and its twelve baselines",
      contenders: { "CFIM, default": DEFAULT, "CFIM, preset": PRESET, ...TWELVE_BASELINES },
    },
    {
      ...onText,
      name: "cfim-ablations",
      title: "CFIM's parts",
      contenders: {
        ...partsOf("default", DEFAULT),
        ...partsOf("preset", PRESET),
        "preset, 10 k-means steps": { ...PRESET, iterations: 10 },
      },
    },
    {
      ...onText,
      name: "cfim-departures",
      title: "CFIM's default, with one step at a time as published",
      metrics: ["meanChunkKappa", "kappa"],
      contenders: {
        default: DEFAULT,
        "fixed trees, of which the oldest leaves": { ...DEFAULT, incremental: false },
        ...variant("the oldest tree leaves", { dropsWeakest: false }),
        ...variant("verifying after training", { verifiesFirst: false }),
        ...variant("votes by label", { votesShares: false }),
        "plain accuracy": { ...DEFAULT, weighting: "accuracy" },
        ...variant("one-class trees", { avoidsOneClassTrees: false }),
        ...variant("undersampling the chunk alone", { undersamplesErrors: false }),
        "no floor on common rows": { ...DEFAULT, minCommonRows: 0 },
      },
    },
  ];
}
