import { sequence } from "../../../math/arithmetic.js";
import type { Random } from "../../../math/random.js";
import type { Definition } from "../../learner.js";
import type { BinnedRows } from "../../preprocessing/grid.js";
import type { Sampler } from "./committee.js";
import { type ClassRows, roomIn } from "./history.js";
import { squaredMahalanobis } from "./mahalanobis.js";
import { type SeraOptions, seraOptions } from "./options.js";
import { RebuiltEnsemble } from "./rebuilt-ensemble.js";

/** Each class's current rows, and the stored ones nearest to them, until it has `balance` times the largest's. */
export function absorbNearest(
  classes: readonly ClassRows[],
  columns: readonly Uint8Array[],
  balance: number,
): number[][] {
  const rooms = roomIn(classes, balance);
  return classes.map(({ current, stored }, label) => {
    const room = rooms[label];
    if (room === 0 || current.length === 0) return [...current];
    if (stored.length <= room) return [...current, ...stored];
    const distances = squaredMahalanobis(columns, current, stored);
    const nearest = sequence(stored.length).sort((a, b) => distances[a] - distances[b] || b - a);
    return [...current, ...nearest.slice(0, room).map((index) => stored[index])];
  });
}

/** Distances are measured on these bin numbers. They are copies, since growing a tree may move the heap. */
function columnsOf({ block, stride, count }: BinnedRows, columnCount: number): Uint8Array[] {
  return sequence(columnCount).map((column) => block.view.slice(column * stride, column * stride + count));
}

/** Class by class, so that no tree lacks the rare one. */
function bootstrap(byClass: readonly number[][], random: Random): number[] {
  const sample: number[] = [];
  for (const rows of byClass) for (const _ of rows) sample.push(rows[Math.floor(random.fraction() * rows.length)]);
  return sample;
}

function bagsOf(classes: readonly ClassRows[], { members, balance }: SeraOptions, random: Random): Sampler {
  return function* (binned, columnCount) {
    const balanced = absorbNearest(classes, columnsOf(binned, columnCount), balance);
    for (let tree = 0; tree < members; tree++) yield bootstrap(balanced, random);
  };
}

/** Chen and He, "SERA: Selectively Recursive Approach towards Nonstationary Imbalanced Stream Data Mining", 2009. */
export const sera: Definition<typeof seraOptions> = {
  name: "sera",
  refusesWeights: true,
  options: seraOptions,
  create: (options, context) =>
    new RebuiltEnsemble(options, context, (classes) => bagsOf(classes, options, context.random)),
};
