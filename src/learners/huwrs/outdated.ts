// Reasons to retrain a generation that its histograms cannot show.
import type { Batch } from "../../features/batch.js";
import { sequence, sum } from "../../math/arithmetic.js";
import type { Archive } from "../sampling/archive.js";
import type { Generation } from "./generation.js";

/** Histograms of single features miss some changes, such as a flipped interaction. Age bounds their harm. */
const MAX_AGE = 32;
/** A field counts as in use once this share of a chunk's rows differ in it from the row before. */
const IN_USE = 0.05;

/** Whether the chunk has a class or a field that was not there at training, and so has no histogram to move. */
export function overlooks({ byClass, entriesPerRow, grid }: Generation, chunk: Batch): boolean {
  const watched = new Set(grid.denseColumns.read(grid.denseCount));
  return (
    chunk.classCount > byClass.classCount ||
    chunk.entryCount / chunk.count > 2 * entriesPerRow + IN_USE ||
    sequence(chunk.width).some((column) => !watched.has(column) && isInUse(chunk, column))
  );
}

/** Whether it is old, or was trained on few rows of a class that the chunk and the archive now have twice as many of. */
export function isStale({ age, available }: Generation, chunk: Batch, chunkSize: number, archive?: Archive): boolean {
  if (age >= MAX_AGE) return true;
  const sizes = chunk.classSizes();
  const totals = chunk.classWeights();
  return available.some((then, label) => {
    // How many of the class's rows weigh as much as half a chunk.
    const plenty = (chunkSize / 2) * ((sum(totals) * sizes[label]) / (totals[label] * chunk.count) || 1);
    return then < plenty && (archive?.sizeOf(label) ?? 0) + sizes[label] >= 2 * Math.max(then, 2);
  });
}

function isInUse({ dense, count, width }: Batch, column: number): boolean {
  const values = dense.view;
  let changes = 0;
  for (let at = width + column; at < count * width; at += width)
    if (!Object.is(values[at], values[at - width])) changes++;
  return changes > IN_USE * count;
}
