import type { Definition } from "../../learner.js";
import { type ClassRows, roomIn } from "./history.js";
import { gaoOptions } from "./options.js";
import { RebuiltEnsemble } from "./rebuilt-ensemble.js";
import { slicedSamples } from "./slices.js";

/** Leaves each rare class only the latest of its stored rows that it has room for. All would swamp a slice. */
export function keepLatest(classes: readonly ClassRows[], balance: number): ClassRows[] {
  const rooms = roomIn(classes, balance);
  return classes.map((own, label) => ({
    ...own,
    stored: own.stored.slice(Math.max(0, own.stored.length - rooms[label])),
  }));
}

/**
 * Stored rare rows against disjoint slices of the chunk's common rows: Gao, Fan, Han and Yu, "A General Framework
 * for Mining Concept-Drifting Data Streams with Skewed Distributions", SDM 2007. It follows the account of that
 * method in the HUWRS.IP paper.
 */
export const gao: Definition<typeof gaoOptions> = {
  name: "gao",
  refusesWeights: true,
  options: gaoOptions,
  create(options, context) {
    const { members, slices, balance } = options;
    return new RebuiltEnsemble(
      options,
      context,
      (classes) => () => slicedSamples(keepLatest(classes, balance / slices), members, slices, context.random),
    );
  },
};
