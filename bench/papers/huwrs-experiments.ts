import { baselines } from "../../src/evaluate/index.js";
import type { Experiment, PaperStream } from "./experiment.js";
import { heldOutStreams, rareStreams, recurringStreams } from "./rare-streams.js";
import type { Loader } from "./sources.js";

const huwrsIp = { learner: "huwrs-ip" };
const paper = { ...huwrsIp, preset: "paper" };
const byDefault = { "huwrs-ip": huwrsIp, huwrs: { learner: "huwrs" } };
const asPublished = { "huwrs-ip, paper": paper, "huwrs, paper": { learner: "huwrs", preset: "paper" } };
const opponents = {
  gao: { learner: baselines.gao },
  sera: { learner: baselines.sera },
  "learnpp-nie": { learner: baselines["learnpp-nie"] },
};

/** The default, with one departure from the paper undone at a time. */
const departures = {
  "huwrs-ip": huwrsIp,
  "fixed threshold": { ...huwrsIp, retrainBelow: 0.9 },
  "driftFactor 2": { ...huwrsIp, driftFactor: 2 },
  "no bagging": { ...huwrsIp, bagging: false },
  "small subspaces": { ...huwrsIp, subspace: [0.3, 0.7] },
  "minRareRows 0": { ...huwrsIp, minRareRows: 0 },
  "no limit on added rows": { ...huwrsIp, maxFill: 100_000 },
  "whole archive": { ...huwrsIp, archiveSize: 100_000 },
  // Only the preset has the paper's priors, and it has a fixed threshold too. Compare with "fixed threshold".
  "fixed threshold, paper's priors": {
    ...paper,
    subspace: [0.8, 1],
    bagging: true,
    minRareRows: 50,
    maxFill: 0.5,
    archiveSize: 2_000,
  },
  "latest rare rows": { ...huwrsIp, selection: "latest" },
  "no classless weight": { ...huwrsIp, classlessWeight: false },
};

/** The paper's algorithm, with one change at a time. A threshold of 1 retrains whenever a histogram moves at all. */
const repairs = {
  ...Object.fromEntries(
    [0.6, 0.7, 0.8, 0.9, 1].map((retrainBelow) => [`retrainBelow ${retrainBelow}`, { ...paper, retrainBelow }]),
  ),
  "minRareRows 50": { ...paper, minRareRows: 50 },
  "large subspaces": { ...paper, subspace: [0.8, 1] },
  "large subspaces, bagging": { ...paper, subspace: [0.8, 1], bagging: true },
};

function experiment(
  name: string,
  title: string,
  streams: PaperStream[],
  contenders: Experiment["contenders"],
): Experiment {
  return { name, title, streams, contenders, metrics: ["rocAuc"], tableRows: "streams" };
}

export function huwrsExperiments(load: Loader): Experiment[] {
  const rare = rareStreams(load);
  return [
    experiment("huwrs-ip", "HUWRS.IP and its opponents", rare, { ...byDefault, ...opponents }),
    experiment("huwrs-ip-paper", "HUWRS.IP as published", rare, { ...asPublished, ...opponents }),
    experiment("huwrs-ip-recurring", "Propagation on recurring drift", recurringStreams(), {
      ...byDefault,
      ...asPublished,
      "latest rare rows": departures["latest rare rows"],
    }),
    experiment("huwrs-ip-held-out", "HUWRS.IP on held-out streams", heldOutStreams(), { ...byDefault, ...opponents }),
    experiment("huwrs-ip-ablations", "HUWRS.IP's departures from its paper", rare, departures),
    experiment("huwrs-ip-repairs", "The published HUWRS.IP, changed a step at a time", rare, repairs),
  ];
}
