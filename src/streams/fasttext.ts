import { warnOfAbsentColumns } from "./columns/absent-columns.js";
import { hasLabelName, LabelReader } from "./columns/label-column.js";
import { FileError, quote, quoteList } from "./file-error.js";
import type { LabelledBatch, Reading, TextBlock } from "./format-reader.js";
import { numberedLines } from "./text-blocks.js";

const PREFIX = "__label__";
/** Any word with the prefix is a label, wherever it stands. */
const LABEL_WORD = /(?:^|\s)__label__(\S*)/g;
/** The format names no columns, so these stand for its two parts. */
const LABEL = "label";
const TEXT = "text";

export async function* readFastText(
  blocks: AsyncIterable<TextBlock>,
  reading: Reading,
): AsyncGenerator<LabelledBatch, void> {
  const { file, label, ignore } = reading;
  if (reading.weight !== undefined) throw new FileError("fastText has no column to take a weight from", file);
  warnOfAbsentColumns((name) => name === TEXT || name === LABEL, reading);
  const picked = pickedLabel(reading);
  const labelColumn = picked === undefined ? LABEL : PREFIX + picked;
  const labels = new LabelReader(reading);
  let sawPicked = false;
  for await (const block of blocks) {
    const batch: LabelledBatch = { rows: [], labels: [], lines: [], labelColumn };
    for (const { text, line } of numberedLines(block)) {
      if (text.trim() === "") continue;
      const names = [...new Set(Array.from(text.matchAll(LABEL_WORD), ([, name]) => name))].filter(Boolean);
      if (picked !== undefined && names.length > 0) {
        sawPicked ||= names.includes(picked);
        batch.labels.push(names.includes(picked) ? picked : `not ${picked}`);
      } else if (names.length > 1 && label !== false) {
        const remedy = `to learn one of them against the rest, pass it as in --label ${quote(PREFIX + names[0])}`;
        throw new FileError(`the line has the labels ${quoteList(names)}, but a row has one; ${remedy}`, file, line);
      } else {
        batch.labels.push(names.length === 1 ? labels.read(names[0], line, LABEL) : null);
      }
      batch.rows.push(ignore.has(TEXT) ? {} : { [TEXT]: text.replace(LABEL_WORD, "").trim() || null });
      batch.lines.push(line);
    }
    yield batch;
  }
  if (picked !== undefined && !sawPicked) reading.warn(`no line has the label ${quote(labelColumn)}`);
}

/** The label to tell from all others, if the caller named one. */
function pickedLabel({ label, file }: Reading): string | undefined {
  if (typeof label !== "string" || hasLabelName(label)) return undefined;
  if (label.startsWith(PREFIX) && label !== PREFIX) return label.slice(PREFIX.length);
  throw new FileError(`there is no label column ${quote(label)}; in fastText a label starts with ${PREFIX}`, file);
}
