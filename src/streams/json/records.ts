import { FileError, quote } from "../file-error.js";
import { FILE_LIMITS } from "../limits.js";
import { numberedLines, textBlocks } from "../text-blocks.js";
import type { JsonObject } from "./columns.js";
import { nestsDeeperThan } from "./depth.js";
import { replaceNonFinite } from "./numbers.js";
import type { RecordText } from "./scanner.js";
import { RecordScanner } from "./scanner.js";

/** A line of JSON Lines never ends so. */
const OPEN_LINE = /^\s*\{(.*[[{,])?[ \t]*[\r\n]/;

/** The records of JSON Lines, of an array, or of objects that each take several lines. The first line shows which. */
export async function* recordTexts(pieces: AsyncIterable<string>, file: string): AsyncGenerator<RecordText[]> {
  const rest = pieces[Symbol.asyncIterator]();
  try {
    const head = await readHead(rest);
    async function* all(): AsyncGenerator<string> {
      yield* head.pieces.splice(0);
      yield* { [Symbol.asyncIterator]: () => rest };
    }
    if (head.isLines) {
      for await (const block of textBlocks(all(), file)) yield numberedLines(block).filter(({ text }) => text.trim());
    } else {
      const scanner = new RecordScanner(file);
      for await (const piece of all()) yield scanner.add(piece);
      scanner.finish();
    }
  } finally {
    await rest.return?.();
  }
}

async function readHead(source: AsyncIterator<string>): Promise<{ pieces: string[]; isLines: boolean }> {
  const pieces: string[] = [];
  let start = "";
  let length = 0;
  for (let next = await source.next(); !next.done; next = await source.next()) {
    pieces.push(next.value);
    const text = start ? next.value : next.value.trimStart();
    start ||= text.charAt(0);
    length += next.value.length;
    if (start === "[" || length > FILE_LIMITS.rowLength) return { pieces, isLines: start !== "[" && start !== "{" };
    if (/[\r\n]/.test(text)) break;
  }
  return { pieces, isLines: !OPEN_LINE.test(pieces.join("")) };
}

/** Also gives the text as strict JSON. */
export function parseRecord(record: RecordText, file: string): { object: JsonObject; text: string } {
  const { line, isScanned } = record;
  if (nestsDeeperThan(record.text, FILE_LIMITS.jsonDepth)) {
    throw new FileError(`the JSON is nested more than ${FILE_LIMITS.jsonDepth} levels deep`, file, line);
  }
  const text = replaceNonFinite(record.text);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    const fault = isScanned ? "the object that starts here is not valid JSON" : "expected one JSON object a line";
    throw new FileError(`${fault} (${(error as SyntaxError).message})`, file, line);
  }
  if (typeof value !== "object" || value === null || Array.isArray(value)) {
    throw new FileError(`expected one JSON object a line, not ${quote(record.text)}`, file, line);
  }
  return { object: value as JsonObject, text };
}
