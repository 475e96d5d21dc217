import { chooseLabel, findNamedLabel } from "../columns/label-column.js";
import type { LabelledBatch, Reading } from "../format-reader.js";
import { FILE_LIMITS } from "../limits.js";
import { JsonColumns } from "./columns.js";
import { Converter } from "./converter.js";
import { mayNest } from "./depth.js";
import { parseRecord, recordTexts } from "./records.js";
import type { RecordText } from "./scanner.js";
import { checkIsOneRow } from "./shape.js";
import type { JsonLine } from "./values.js";

/** Unlabelled rows may lack the label's key, so the first row alone cannot show that the file has none. */
const LABEL_SEARCH_ROWS = 1000;

export const readJsonLines = {
  fromPieces: (pieces: AsyncIterable<string>, reading: Reading) =>
    readRecords(recordTexts(pieces, reading.file), reading),
};

/** The same, but a file of one object is not trusted to be a row. */
export const readJson = {
  fromPieces: (pieces: AsyncIterable<string>, reading: Reading) =>
    readRecords(checkingLoneObject(recordTexts(pieces, reading.file), reading.file), reading),
};

async function* checkingLoneObject(groups: AsyncIterable<RecordText[]>, file: string): AsyncGenerator<RecordText[]> {
  const held: RecordText[] = [];
  let count = 0;
  for await (const records of groups) {
    count += records.length;
    if (count > 1 || records[0]?.isInArray) yield held.splice(0).concat(records);
    else held.push(...records);
  }
  for (const record of held) checkIsOneRow(parseRecord(record, file).object, file, record.line);
  yield held;
}

async function* readRecords(
  groups: AsyncIterable<RecordText[]>,
  reading: Reading,
): AsyncGenerator<LabelledBatch, void> {
  const columns = new JsonColumns(reading);
  let converter: Converter | undefined;
  let waiting: JsonLine[] = [];
  for await (const records of groups) {
    waiting = waiting.concat(records.map((record) => flatRecord(record, reading.file, columns)));
    converter ??= settleLabel(waiting, reading, false);
    if (converter) yield converter.convert(waiting.splice(0));
  }
  converter ??= settleLabel(waiting, reading, true);
  if (!converter) return;
  yield converter.convert(waiting);
  converter.finish();
}

function flatRecord(record: RecordText, file: string, columns: JsonColumns): JsonLine {
  const { object: nested, text } = parseRecord(record, file);
  const object = mayNest(text) ? columns.of(nested, record.line) : nested;
  return { object, keys: Object.keys(object), line: record.line, text };
}

/** `undefined` while more rows are needed. */
function settleLabel(head: readonly JsonLine[], reading: Reading, ended: boolean): Converter | undefined {
  if (head.length === 0) return undefined;
  const searched = head.slice(0, reading.label === false ? 1 : LABEL_SEARCH_ROWS);
  for (const { keys, line } of searched) {
    const named = findNamedLabel(keys, reading, line);
    if (named !== undefined) return new Converter(named, reading);
  }
  if (reading.label === false) return new Converter(undefined, reading);
  // The rows searched wait in memory, so long ones end the search early.
  const held = searched.reduce((sum, parsed) => sum + charactersHeld(parsed), 0);
  if (!ended && searched.length < LABEL_SEARCH_ROWS && held < FILE_LIMITS.rowLength) return undefined;
  if (!ended && reading.label !== undefined) return new Converter(reading.label, reading);
  // The row with the most keys is the least likely to lack its label.
  const fullest = searched.reduce((best, next) => (next.keys.length > best.keys.length ? next : best));
  return new Converter(chooseLabel(fullest.keys, reading, fullest.line), reading);
}

/** Dotted names repeat their parents', so they can be far longer than their line. */
function charactersHeld({ text, keys }: JsonLine): number {
  return Math.max(
    text.length,
    keys.reduce((sum, key) => sum + key.length, 0),
  );
}
