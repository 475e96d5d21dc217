import type { Stream } from "../suite.js";
import { java, node, python, type Toolchain } from "./toolchains.js";

export interface Peer {
  readonly name: string;
  readonly toolchain: Toolchain;
  /** Pinned, as the toolchain's installer spells them. The first is the peer itself. */
  readonly packages: readonly string[];
  /** A file in drivers/. */
  readonly driver: string;
  readonly extraArguments?: readonly string[];
  readonly kinds: readonly Stream["kind"][];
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
};

const moa: Peer = {
  name: "moa-arf-10",
  toolchain: java,
  packages: ["nz.ac.waikato.cms.moa:moa:2024.07.0"],
  driver: "MoaForest.java",
  kinds: ["table", "words"],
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

/** The two forests have no way to read raw text, and `bayes` reads nothing else. */
export const PEERS: readonly Peer[] = [
  lightgbm,
  { ...lightgbm, name: "lightgbm-balanced", extraArguments: ["balanced"] },
  logistic,
  { ...logistic, name: "logistic-balanced", extraArguments: ["balanced"] },
  vw,
  moa,
  {
    name: "river-arf",
    toolchain: python,
    packages: ["river==0.27.0", "scipy==1.17.1"],
    driver: "river_forest.py",
    kinds: ["table", "words"],
  },
  { name: "bayes", toolchain: node, packages: ["bayes@1.0.0"], driver: "bayes.ts", kinds: ["text"] },
];
