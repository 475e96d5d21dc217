import type { CfimOptions } from "./options.js";

/** The steps that differ from the paper's and have no option of their own. docs/cfim.md gives the worth of each. */
export interface Departures {
  /** Trees are verified and selected before the new one is trained, so that none is judged on its own chunk. */
  readonly verifiesFirst: boolean;
  /** Undersampling also thins the misclassified set, so that the ratio holds however many errors there were. */
  readonly undersamplesErrors: boolean;
  /** A training set borrows the classes that it lacks, and a tree from before the second class is dropped. */
  readonly avoidsOneClassTrees: boolean;
  /** A tree votes with its leaf's class shares, not with one label. */
  readonly votesShares: boolean;
  /** A full forest loses its least accurate tree, since age says little about one that goes on learning. */
  readonly dropsWeakest: boolean;
}

export function departuresOf({ preset, incremental }: CfimOptions): Departures {
  const departs = !preset;
  return {
    verifiesFirst: departs,
    undersamplesErrors: departs,
    avoidsOneClassTrees: departs,
    votesShares: departs,
    dropsWeakest: incremental,
  };
}
