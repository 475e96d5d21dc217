import { LIMITS } from "../features/limits.js";
import type { SparseVector } from "../features/row.js";
import { warnOfAbsentColumns } from "./columns/absent-columns.js";
import { hasLabelName, LabelReader } from "./columns/label-column.js";
import { FileError, quote } from "./file-error.js";
import type { LabelledBatch, Reading, TextBlock } from "./format-reader.js";
import { isMissing, NumberReader, parseDecimal, parseIndex } from "./numbers/numbers.js";
import { numberedLines } from "./text-blocks.js";

/** The format names no columns, so this stands for the target. */
const LABEL = "label";
const MAX_INDEX = 2 ** 32 - 1;

export async function* readLibsvm(
  blocks: AsyncIterable<TextBlock>,
  reading: Reading,
): AsyncGenerator<LabelledBatch, void> {
  const { file, label, ignore } = reading;
  if (typeof label === "string" && !hasLabelName(label)) {
    throw new FileError(`there is no label column ${quote(label)}; in LIBSVM the label starts each line`, file);
  }
  if (reading.weight !== undefined) throw new FileError("LIBSVM has no named columns to take a weight from", file);
  warnOfAbsentColumns((name) => ignore.has(name) && parseIndex(name) >= 0, reading);
  const labels = new LabelReader(reading);
  const features = new FeatureReader(reading);
  for await (const block of blocks) {
    const batch: LabelledBatch = { rows: [], labels: [], lines: [], labelColumn: LABEL };
    for (const { text, line } of numberedLines(block)) {
      const words = text.split("#", 1)[0].trim().split(/\s+/);
      if (words[0] === "") continue;
      const target = words[0].includes(":") ? "" : words.splice(0, 1)[0];
      checkTarget(target, file, line);
      batch.labels.push(labels.read(target, line, LABEL));
      batch.rows.push(features.read(words, line));
      batch.lines.push(line);
    }
    yield batch;
  }
}

function checkTarget(target: string, file: string, line: number): void {
  const value = parseDecimal(target);
  if (Number.isInteger(value) || isMissing(target)) return;
  let fault = "is not a number; a LIBSVM line is a label, then index:value pairs";
  if (Number.isFinite(value)) fault = "is not a whole number, so this is regression, not classification";
  else if (/^[+-]?\d+,[\d,+-]+$/.test(target)) fault = "lists several labels, but a row can have only one";
  throw new FileError(`the target ${quote(target)} ${fault}`, file, line, LABEL);
}

class FeatureReader {
  readonly #file: string;
  readonly #numbers: NumberReader;
  readonly #ignored: Set<number>;

  constructor(reading: Reading) {
    this.#file = reading.file;
    this.#numbers = new NumberReader(reading);
    this.#ignored = new Set([...reading.ignore].map(parseIndex));
  }

  read(pairs: readonly string[], line: number): SparseVector {
    if (pairs.length > LIMITS.sparseEntries) {
      throw new FileError(
        `the row has ${pairs.length} entries; the limit is ${LIMITS.sparseEntries}`,
        this.#file,
        line,
      );
    }
    const indices: number[] = [];
    const values: number[] = [];
    for (const pair of pairs) {
      const colon = pair.indexOf(":");
      const name = pair.slice(0, Math.max(colon, 0));
      const cell = pair.slice(colon + 1);
      // A query id groups rows for ranking. It is not a feature.
      if (name === "qid" && parseIndex(cell) >= 0) continue;
      const index = parseIndex(name);
      if (index < 0 || index > MAX_INDEX || cell === "") {
        const reason = `expected index:value, with an index from 0 to ${MAX_INDEX}, not ${quote(pair)}`;
        throw new FileError(reason, this.#file, line);
      }
      if (this.#ignored.has(index)) continue;
      indices.push(index);
      values.push(this.#numbers.read(cell, line, name) ?? Number.NaN);
    }
    this.#checkDistinct(indices, line);
    return { indices, values };
  }

  #checkDistinct(indices: readonly number[], line: number): void {
    if (indices.every((index, entry) => entry === 0 || index > indices[entry - 1])) return;
    const repeated = indices.toSorted((a, b) => a - b).find((index, entry, sorted) => index === sorted[entry + 1]);
    if (repeated !== undefined) throw new FileError("the index is given twice", this.#file, line, String(repeated));
  }
}
