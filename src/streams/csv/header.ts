import { warnOfAbsentColumns } from "../columns/absent-columns.js";
import { chooseLabel, nameAtPosition, positionalName, withIgnoredNames } from "../columns/label-column.js";
import { FileError, quote, quoteList } from "../file-error.js";
import type { Reading } from "../format-reader.js";
import { checkColumns } from "../limits.js";
import { checkIsHeader, countFilled } from "./first-row.js";
import type { Layout } from "./layout.js";
import { type Cells, Sample } from "./sample.js";

export interface Header {
  delimiter: string;
  /** As the file spells them. There are none without a header. */
  written: string[];
  names: string[];
  /** The cells before the first column: one if the rows have names. */
  skipped: number;
  /** How many cells a row may have. Those past the last name in the file need not be there. */
  leastWidth: number;
  width: number;
  labelColumn: string | undefined;
  ignored: ReadonlySet<string>;
  sample: Sample;
  line: number;
  /** Where the rows start in the text, and on which line. */
  bodyOffset: number;
  bodyLine: number;
}

export function readHeader(text: string, layout: Layout, reading: Reading): Header {
  const { delimiter, cells, following, line } = layout;
  const hasHeader = reading.header !== false;
  const [bodyOffset, bodyLine] = hasHeader ? [layout.nextOffset, layout.nextLine] : [layout.offset, line];
  const named = countFilled(cells);
  const written = hasHeader ? cells.slice(0, named) : [];
  const sample = new Sample(text.slice(bodyOffset), delimiter, cells.length, written);
  const isLonger = ({ length }: Cells) => length === cells.length + 1;
  const areLonger = hasHeader && following[0] !== undefined && isLonger(following[0]) && sample.rows.every(isLonger);
  const endInDelimiter = areLonger && sample.rows.every((row) => row.at(-1) === "");
  const skipped = Number(areLonger && !endInDelimiter && haveNames(sample.rows, reading, bodyLine));

  checkColumns(hasHeader ? written : cells.map(() => ""), reading.file, line);
  if (hasHeader && !skipped) checkIsHeader(written, following, sample, reading, line);
  if (named === 1 && cells.length === 1 && reading.label !== false) {
    const reason = `found only the column ${quote(cells[0])}; the delimiter must be a comma, semicolon, tab, | or space`;
    throw new FileError(`${reason}, and all but a tab need --format csv`, reading.file, line);
  }

  const all = distinctNames(
    hasHeader
      ? cells.map((_, position) => written[position] || positionalName(position))
      : positionalNames(cells.length, reading),
    reading,
    line,
  );
  const filled = (named < cells.length ? sample.rows : [])
    .map((row) => Math.min(countFilled(row) - skipped, cells.length))
    .sort((a, b) => a - b);
  const isAsked = (name: string) => name === reading.label || reading.fields.has(name);
  const names = all.slice(0, Math.max(named, filled.at(-1) ?? 0, all.findLastIndex(isAsked) + 1));
  // Stray cells past the last name make columns, but no label.
  const usual = Math.max(named, filled[(filled.length - 1) >> 1] ?? 0);
  const ignored = withIgnoredNames(reading, names).ignore;
  warnOfAbsentColumns(
    (name) => all.includes(name) || (reading.ignore.has(name) && nameAtPosition(name, all) !== undefined),
    reading,
    line,
  );
  const candidates = reading.label === undefined ? names.slice(0, usual) : names;
  return {
    delimiter,
    written,
    names,
    skipped,
    leastWidth: skipped + named,
    width: skipped + cells.length + Number(endInDelimiter),
    labelColumn: chooseLabel(candidates, { ...reading, ignore: ignored }, line),
    ignored,
    sample,
    line,
    bodyOffset,
    bodyLine,
  };
}

/** Rows to predict may lack the label's cell. The cells after it then keep the names that the model knows. */
function positionalNames(width: number, { fields, ignore, learnedLabel }: Reading): string[] {
  const names = Array.from({ length: width + 1 }, (_, position) => positionalName(position));
  const isOneShort = fields.has(names[width]) || ignore.has(names[width]);
  return names.filter((name) => !isOneShort || name !== learnedLabel).slice(0, width);
}

/** Whether rows that are one cell longer than the header start with a name, as R writes them. */
function haveNames(rows: readonly Cells[], reading: Reading, line: number): boolean {
  const names = rows.map(([name]) => name);
  if (names.includes("") || new Set(names).size < names.length) return false;
  if (names.some((name, index) => name !== String(index + 1))) {
    reading.warn("the header is one cell short, so each row's first cell is taken as its name and left out", line);
  }
  return true;
}

function distinctNames(names: readonly string[], reading: Reading, line: number): string[] {
  const taken = new Set(names);
  const counts = new Map<string, number>();
  const renamed: string[] = [];
  const distinct = names.map((name) => {
    let count = counts.get(name) ?? 0;
    let own = name;
    if (++count > 1 && !reading.ignore.has(name)) {
      while (taken.has(`${name}_${count}`)) count++;
      own = `${name}_${count}`;
      taken.add(own);
      renamed.push(own);
    }
    counts.set(name, count);
    return own;
  });
  if (renamed.length > 0) reading.warn(`columns share a name, so a later one is called ${quoteList(renamed)}`, line);
  return distinct;
}
