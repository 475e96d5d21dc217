import { baselines } from "../../src/evaluate/index.js";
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
const TWELVE_BASELINES = Object.entries(ENSEMBLES).flatMap(([ensemble, options]) =>
  Object.entries(BASES).map(([name, base]) => [`${ensemble}-${name}`, { ...options, base }]),
);

export function cfimExperiments(load: Loader): Experiment[] {
  const cfim = { learner: "cfim" };
  const incremental = { ...cfim, incremental: true, iterations: 0, minSplit: 8 };
  const onText = {
    streams: cfimStreams(load),
    metrics: ["accuracy", "meanChunkKappa", "kappa"],
    tableRows: "contenders",
  } as const;
  return [
    {
      ...onText,
      name: "cfim",
      title: "CFIM and its twelve baselines",
      contenders: { CFIM: cfim, "CFIM, incremental": incremental, ...Object.fromEntries(TWELVE_BASELINES) },
    },
    {
      ...onText,
      name: "cfim-ablations",
      title: "CFIM's parts",
      contenders: {
        CFIM: cfim,
        "no rare-class set": { ...cfim, rareSet: false },
        "no misclassified set": { ...cfim, misclassifiedSet: false },
        "neither set": { ...cfim, rareSet: false, misclassifiedSet: false },
        // No gap between accuracies exceeds 1.
        "no adaptive selection": { ...cfim, driftMargin: 1 },
        "plain accuracy weights": { ...cfim, weighting: "accuracy" },
        "`incremental` alone": { ...cfim, incremental: true },
        "`iterations` 0, `minSplit` 8": { ...incremental, incremental: false },
      },
    },
  ];
}
