import { Refusal } from "../features/refusal.js";
import { checkWeight } from "../features/weight.js";
import { FileError } from "./file-error.js";
import type { RowBatch } from "./format-reader.js";
import type { RecordRow } from "./row-template.js";

/** As with the label, the name's case does not matter. */
export function isWeightColumn(name: string, weight: string | undefined): boolean {
  return name.toLowerCase() === weight?.toLowerCase();
}

/** Moves a column, which was read as numbers, out of the rows and into their weights. */
export function takeWeights({ rows, labels, lines }: RowBatch, name: string, file: string): RowBatch {
  const weights: number[] = [];
  const remaining = (rows as RecordRow[]).map((row, at) => {
    const column = Object.hasOwn(row, name)
      ? name
      : (Object.keys(row).find((key) => isWeightColumn(key, name)) ?? name);
    try {
      // A row with no label is not learned, so it needs no weight.
      weights.push(labels[at] === null ? 1 : weightOf(row, column));
    } catch (error) {
      throw error instanceof Refusal ? new FileError(error.message, file, lines[at], column) : error;
    }
    const { [column]: _weight, ...fields } = row;
    return fields;
  });
  return { rows: remaining, labels, lines, weights };
}

function weightOf(row: RecordRow, column: string): number {
  if (!Object.hasOwn(row, column)) throw new Refusal("there is no such column to take the weight from");
  if (row[column] === null) throw new Refusal("the weight is missing; write 1 for a row that counts once");
  return checkWeight(row[column]);
}
