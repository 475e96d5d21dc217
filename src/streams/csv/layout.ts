import { FileError, quote } from "../file-error.js";
import type { Reading } from "../format-reader.js";
import { FILE_LIMITS } from "../limits.js";
import { isAmount } from "../numbers/numbers.js";
import { countFilled, headsNumbers, isExpected, isSecondHeader } from "./first-row.js";
import { RecordSplitter } from "./records.js";
import { type Cells, leadingRows } from "./sample.js";

const MAX_TITLE_LINES = 10;
/** So many rows after the first must agree with it on a delimiter. */
const ROWS_COMPARED = 20;

/** A file's first row, whether or not it is a header, and how it is split. */
export interface Layout {
  delimiter: string;
  cells: string[];
  line: number;
  /** Where it starts in the text. */
  offset: number;
  /** Where the next row starts, and on which line. */
  nextOffset: number;
  nextLine: number;
  /** The next few rows that are not blank. */
  following: Cells[];
}

/** Finds the first row below any titles. `undefined` while more text is needed. */
export function findLayout(
  text: string,
  delimiters: readonly string[],
  reading: Reading,
  ended: boolean,
): Layout | undefined {
  const titles: Layout[] = [];
  const { csvHeaderLength, csvHeaderLine } = FILE_LIMITS;
  const searched = text.slice(0, text.lastIndexOf("\n", csvHeaderLength) + 1);
  let exhausted = searched.length < text.length;
  for (let offset = 0, line = 1; offset < searched.length; ) {
    if (line > csvHeaderLine) {
      exhausted = true;
      break;
    }
    const candidate = bestSplit(searched, offset, line, delimiters, reading);
    ({ nextOffset: offset, nextLine: line } = candidate);
    const { cells } = candidate;
    if (countFilled(cells) === 0) continue;
    if (!isTitle(candidate, reading)) {
      // Only the rows can tell a header from data.
      if (candidate.following.length === 0 && !ended && !exhausted) return undefined;
      // Without a label the file may be one column of text, and this line a row with a comma in it.
      const mayBeText = titles.length > 0 && countFilled(titles[0].cells) === 1 && reading.label === false;
      if (mayBeText && !cells.some((name, position) => isExpected(name, reading, position))) return titles[0];
      for (const { cells, line } of titles) {
        reading.warn(`skipped ${quote(cells.filter(Boolean).join(", "))} above the header`, line);
      }
      return withOneHeader(candidate, searched, reading);
    }
    if (isExpected(cells[0], reading, 0) && titles.length === 0 && countFilled(cells) === 1) {
      if (reading.header !== false || reading.label === false) return candidate;
    }
    if (titles.push(candidate) > MAX_TITLE_LINES) break;
  }
  if (titles.length === 0) {
    if (!exhausted) return undefined;
    const reason = `no header ends within the first ${csvHeaderLine} lines and ${csvHeaderLength} characters`;
    throw new FileError(reason, reading.file);
  }
  return ended || exhausted || titles.length > MAX_TITLE_LINES ? titles[0] : undefined;
}

/** Of two rows of names, the first is the header, unless the caller knows only those of the second. */
function withOneHeader(first: Layout, text: string, reading: Reading): Layout {
  if (reading.header === false || !isSecondHeader(first.following)) return first;
  const second = bestSplit(text, first.nextOffset, first.nextLine, [first.delimiter], reading);
  if (countFilled(second.cells) === 0 || second.cells.every((name, position) => name === first.cells[position]))
    return first;
  const isKnown = ({ cells }: Layout): boolean => cells.some((name) => isExpected(name, reading));
  const [header, other] = isKnown(second) && !isKnown(first) ? [second, first] : [first, second];
  reading.warn(`skipped ${quote(other.cells.filter(Boolean).join(", "))}, a second row of names or units`, other.line);
  return { ...second, cells: header.cells, line: header.line };
}

function isTitle(layout: Layout, reading: Reading): boolean {
  const { cells, following } = layout;
  if (countFilled(cells) === 1) return reading.header !== false || cells.length === 1;
  if (cells.filter(Boolean).length === 1 && following.length > 0 && !fitsRows(layout)) return true;
  // A title with a delimiter in it is narrower than the header below.
  const wider = following.findIndex((row) => countFilled(row) > countFilled(cells));
  if (wider < 0 || cells.some((name) => isExpected(name, reading))) return false;
  const [next, ...others] = following.slice(wider);
  if (wider > 0 && (others.length === 0 || others.some(({ length }) => length < countFilled(next)))) return false;
  return next.some((name) => isExpected(name, reading)) || headsNumbers(next, others);
}

function isNumeric(cells: readonly string[]): boolean {
  return cells.some(isAmount);
}

/** The record at `offset`, split by the delimiter that the next rows agree on, or else that gives the most cells. */
function bestSplit(
  text: string,
  offset: number,
  line: number,
  delimiters: readonly string[],
  reading: Reading,
): Layout {
  const splitBy = (delimiter: string): Layout => {
    const records = new RecordSplitter(delimiter, line);
    records.add(text.slice(offset), true);
    const isWhole = records.next();
    const nextOffset = isWhole ? offset + records.offset : text.indexOf("\n", offset) + 1;
    const cells = isWhole ? records.record.cells() : [text.slice(offset, nextOffset).trim()];
    const following = leadingRows(text.slice(nextOffset), delimiter, cells.length, ROWS_COMPARED);
    return { delimiter, cells, line, offset, nextOffset, nextLine: isWhole ? records.line : line + 1, following };
  };
  const splits = delimiters.map(splitBy);
  const wide = splits.filter(({ cells }) => cells.length > 1);
  const agreed = wide.filter(fitsRows);
  // Data, unlike names, is often full of commas.
  if (agreed.length > 0 && reading.header === false) return agreed[0];
  if (agreed.length === 0 && delimiters.includes(",")) {
    const spaced = splitBy(" ");
    const isTitled = splits.some(({ following }) => following.length > 0 && following.every((row) => row.length > 1));
    if (!isTitled && isSpacedTable(spaced, text[offset] === '"', reading)) return spaced;
  }
  if (wide.length === 0) return splits[splits.length - 1];
  return (agreed.length > 0 ? agreed : wide).reduce((best, next) =>
    next.cells.length > best.cells.length ? next : best,
  );
}

/** Whether most of the next rows have as many cells, or one more for a row name. */
function fitsRows({ cells, following }: Layout): boolean {
  const least = Math.max(2, countFilled(cells));
  return 2 * following.filter(({ length }) => length >= least && length <= cells.length + 1).length > following.length;
}

/** Lines of prose can have equally many words by chance, so it takes numbers, quotes or a known name as well. */
function isSpacedTable(layout: Layout, isQuoted: boolean, reading: Reading): boolean {
  const { cells, following } = layout;
  if (cells.length < 2 || !fitsRows(layout) || isExpected(cells.join(" "), reading)) return false;
  if (following.some(({ length }) => length !== following[0].length) && reading.label === false) return false;
  return isQuoted || following.every(isNumeric) || cells.some((name) => isExpected(name, reading));
}
