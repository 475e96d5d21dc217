import { isMissingValue } from "../../features/flatten.js";
import { Refusal } from "../../features/refusal.js";
import { checkWeight } from "../../features/weight.js";
import { FileError } from "../file-error.js";
import type { FileBatch } from "../format-reader.js";
import type { RecordRow } from "../row-template.js";
import { isTable, keepColumns } from "../table.js";

/** As with the label, the name's case does not matter. */
export function isWeightColumn(name: string, weight: string | undefined): boolean {
  return name.toLowerCase() === weight?.toLowerCase();
}

/** Moves a column, which was read as numbers, out of the rows and into their weights. */
export function takeWeights({ rows, labels, lines }: FileBatch, name: string, file: string): FileBatch {
  const weightAt = (at: number, column: string, value: unknown): number => {
    try {
      // A row with no label is not learned, so it needs no weight.
      return labels[at] === null ? 1 : weightOf(value);
    } catch (error) {
      throw error instanceof Refusal ? new FileError(error.message, file, lines[at], column) : error;
    }
  };
  const findIn = (names: readonly string[]): string => names.find((key) => isWeightColumn(key, name)) ?? name;
  if (isTable(rows)) {
    const column = rows.names.includes(name) ? name : findIn(rows.names);
    const values = rows.columns[rows.names.indexOf(column)];
    const weights = labels.map((_, at) => weightAt(at, column, values?.[at]));
    return { rows: keepColumns(rows, (other) => other !== column), labels, lines, weights };
  }
  const weights: number[] = [];
  const remaining = (rows as RecordRow[]).map((row, at) => {
    const column = Object.hasOwn(row, name) ? name : findIn(Object.keys(row));
    const { [column]: weight, ...fields } = row;
    weights.push(weightAt(at, column, Object.hasOwn(row, column) ? weight : undefined));
    return fields;
  });
  return { rows: remaining, labels, lines, weights };
}

function weightOf(value: unknown): number {
  if (value === undefined) throw new Refusal("there is no such column to take the weight from");
  if (isMissingValue(value)) throw new Refusal("the weight is missing; write 1 for a row that counts once");
  return checkWeight(value);
}
