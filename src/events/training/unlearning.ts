import type { Batch } from "../../features/batch.js";
import type { Label } from "../../features/row.js";
import { type ExtendedRow, RowList } from "../../features/row-source.js";
import { type Classifier, internalsOf } from "../../model/classifier.js";

/** The least that a saved batch may hold. The reservoir drops such a row when it is next thinned. */
const NO_WEIGHT = 2e-9;

/**
 * Takes the weight from a row that was learned with a wrong label, wherever the model still holds it. In a weighted
 * sample, a kept row stands for others that were passed over; taking it out whole is right on average, since the wrong
 * rows that were passed over are never found.
 */
export function unlearn(model: Classifier, row: ExtendedRow, label: Label): void {
  const { encoder, chunker, classes } = internalsOf(model);
  const index = classes.find(label);
  if (index === undefined) return;
  const wanted = encoder.encode(new RowList([row]), 0, 1);
  for (const rows of [chunker.pending, chunker.fitter.learner.reservoir?.strata[index]?.rows]) {
    const place = rows === undefined ? -1 : placeOf(wanted, index, rows);
    if (rows === undefined || place < 0) continue;
    rows.weights.view[place] = NO_WEIGHT;
    // A fit on the first rows would otherwise keep the old weight, and differ from one made after loading.
    chunker.fitter.coldStart.dropFit();
    return;
  }
}

function placeOf(wanted: Batch, label: number, rows: Batch): number {
  const [numbers, dense, offsets] = [wanted.dense.view, rows.dense.view, rows.offsets.view];
  const { width } = rows;
  const { entryCount } = wanted;
  for (let row = rows.count - 1; row >= 0; row--) {
    let column = 0;
    while (column < width && Object.is(dense[row * width + column] + 0, numbers[column] + 0)) column++;
    if (column < width || offsets[row + 1] - offsets[row] !== entryCount) continue;
    const isLive = rows.labels.view[row] === label && rows.weights.view[row] > 2 * NO_WEIGHT;
    if (isLive && rows.keys.matches(offsets[row], wanted.keys, entryCount)) return row;
  }
  return -1;
}
