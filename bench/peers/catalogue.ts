import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import type { Stream } from "../suite.js";
import { LIGHTGBM_SEARCH, LOGISTIC_SEARCH, type Search, type Settings, VW_SEARCH } from "./grids.js";
import { java, javaWith, node, python, type Toolchain } from "./toolchains.js";

export interface Peer {
  readonly name: string;
  readonly toolchain: Toolchain;
  /** Pinned, as the toolchain's installer spells them. The first is the peer itself. */
  readonly packages: readonly string[];
  /** A file in drivers/. */
  readonly driver: string;
  readonly settings?: Settings;
  readonly search?: Search;
  readonly kinds: readonly Stream["kind"][];
  /** It can use a label at once. The others are refitted after a chunk. */
  readonly rowByRow?: boolean;
  /** Its results vary with the setting `seed`. */
  readonly seeded?: boolean;
}

const lightgbm: Peer = {
  name: "lightgbm",
  toolchain: python,
  packages: ["lightgbm==4.6.0", "scikit-learn==1.9.1"],
  driver: "lightgbm_refit.py",
  kinds: ["table", "words", "text"],
};

const logistic: Peer = {
  ...lightgbm,
  name: "logistic",
  packages: ["scikit-learn==1.9.1"],
  driver: "logistic_refit.py",
};

const vw: Peer = {
  name: "vw",
  toolchain: python,
  packages: ["vowpalwabbit==9.11.9", "scipy==1.17.1"],
  driver: "vowpal_wabbit.py",
  kinds: ["table", "words", "text"],
  rowByRow: true,
};

const moa: Peer = {
  name: "moa-arf-10",
  toolchain: java,
  packages: ["nz.ac.waikato.cms.moa:moa:2024.07.0"],
  driver: "MoaEnsemble.java",
  settings: ["learner=meta.AdaptiveRandomForest -s 10"],
  kinds: ["table", "words"],
  rowByRow: true,
  seeded: true,
};

export const CATBOOST = "catboost==1.2.10";

/** The peers of `--speed` that predict and learn. Their drivers write a rate. */
export const LEARNING_RIVALS: readonly Peer[] = [
  { ...lightgbm, driver: "lightgbm_speed.py", kinds: ["table"] },
  { ...moa, kinds: ["table"] },
  { ...vw, driver: "vowpal_wabbit_speed.py", kinds: ["words", "text"] },
];

/** Writes the Parquet file on which reading is timed. */
export const PARQUET_WRITER = "pyarrow==27.0.0";

export const PREDICTING_RIVAL: Peer = {
  name: "catboost",
  toolchain: python,
  packages: [CATBOOST],
  driver: "catboost_speed.py",
  kinds: ["table"],
};

/** MOA's ensembles have no way to read raw text, and fastText and `bayes` read nothing else. */
export const DEFAULT_PEERS: readonly Peer[] = [
  { ...lightgbm, name: "lightgbm-tuned", search: LIGHTGBM_SEARCH },
  { ...logistic, name: "logistic-tuned", search: LOGISTIC_SEARCH },
  { ...vw, name: "vw-tuned", search: VW_SEARCH },
  moa,
  { ...moa, name: "moa-srp-10", settings: ["learner=meta.StreamingRandomPatches -s 10"] },
  {
    name: "fasttext",
    toolchain: python,
    // fastText's own last release has no wheels, and fails under NumPy 2.
    packages: ["fasttext-numpy2==0.10.4", "scikit-learn==1.9.1"],
    driver: "fast_text_refit.py",
    kinds: ["text"],
    seeded: true,
  },
  { name: "bayes", toolchain: node, packages: ["bayes@1.0.0"], driver: "bayes.ts", kinds: ["text"], rowByRow: true },
];

/** The others run only by name: untuned forms of the above, and a slower form of MOA's forest. */
export const PEERS: readonly Peer[] = [
  ...DEFAULT_PEERS,
  lightgbm,
  { ...lightgbm, name: "lightgbm-balanced", settings: ["balanced"] },
  logistic,
  { ...logistic, name: "logistic-balanced", settings: ["balanced"] },
  vw,
  {
    name: "river-arf",
    toolchain: python,
    packages: ["river==0.27.0", "scipy==1.17.1"],
    driver: "river_forest.py",
    kinds: ["table", "words"],
    rowByRow: true,
    seeded: true,
  },
];

/** ROSE is in no release of MOA, so it runs from a jar of the user's. The name keeps two jars' results apart. */
export function roseFrom(jar: string): Peer {
  const digest = createHash("sha256").update(readFileSync(jar)).digest("hex").slice(0, 8);
  const settings = ["learner=meta.imbalanced.ROSE", "predict-first"];
  return { ...moa, name: `rose-${digest}`, toolchain: javaWith(jar), settings };
}
