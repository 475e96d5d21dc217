import { FORMAT_1_HUWRS, FORMAT_1_HUWRS_IP } from "../../learners/huwrs/format-1-options.js";

// These values must never change: they are what the models of format 1 mean, whatever the defaults become.

const BOOST_SAMPLING = { chunksPerRound: 1, memory: 4_000, evenShare: 0.004 };

const MEMBER_OPTIONS: Readonly<Record<string, object>> = {
  linear: { rate: 1, weights: 2 ** 19 },
  boost: {
    trees: 96,
    treesPerChunk: 6,
    depth: 5,
    rate: 0.3,
    l2: 1.5,
    bins: 31,
    sparseFeatures: 256,
    sampleSize: 1_000,
    ...BOOST_SAMPLING,
  },
  "huwrs-ip": {
    members: 8,
    subspace: [0.3, 0.7],
    bins: 15,
    sparseFeatures: 256,
    maxDepth: 24,
    minLeaf: 4,
    classlessWeight: false,
    archiveSize: 2_000,
    selection: "naive-bayes",
    selectAbove: 0.5,
    forgetting: "oldest",
    ...FORMAT_1_HUWRS_IP,
  },
  cfim: {
    members: 3,
    purity: 0.995,
    minSplit: 12,
    maxDepth: 8,
    iterations: 1,
    sparseFeatures: 2_048,
    weighting: "balanced",
    driftMargin: 0.1,
    rareRatio: 0.1,
    minCommonRows: 200,
    rareSet: true,
    misclassifiedSet: true,
    incremental: false,
  },
};

/** The options that format 1 did not save, or whose defaults have changed since. */
export function format1Defaults(learner: unknown, mix: unknown): Record<string, unknown> {
  if (learner === "linear") return { archiveSize: 2_000 };
  if (learner === "boost") return BOOST_SAMPLING;
  if (learner === "huwrs") return FORMAT_1_HUWRS;
  if (learner === "huwrs-ip") return FORMAT_1_HUWRS_IP;
  if (learner !== "auto") return {};
  const members = Object.entries(MEMBER_OPTIONS).filter(([name]) => !Array.isArray(mix) || mix.includes(name));
  return { mix: mix ?? Object.keys(MEMBER_OPTIONS), memberOptions: Object.fromEntries(members), archiveSize: 8_000 };
}
