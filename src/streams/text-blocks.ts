import { FileError } from "./file-error.js";
import type { TextBlock } from "./format-reader.js";
import { FILE_LIMITS } from "./limits.js";

/** Regroups pieces of text as blocks of whole lines. CRLF and CR become `\n`. */
export async function* textBlocks(pieces: AsyncIterable<string>, file: string): AsyncGenerator<TextBlock> {
  let line = 1;
  let unfinished = "";
  let endedInCr = false;
  for await (const piece of pieces) {
    // A CRLF can straddle two pieces.
    const own = endedInCr ? piece.replace(/^\n/, "") : piece;
    const text = own.includes("\r") ? own.replace(/\r\n?/g, "\n") : own;
    endedInCr = piece.endsWith("\r");
    const end = text.lastIndexOf("\n") + 1;
    // A piece is far shorter than the limit, so only the line that it continues can be too long.
    if (unfinished.length + (end > 0 ? text.indexOf("\n") : text.length) > FILE_LIMITS.rowLength) {
      throw new FileError(`the line is longer than ${FILE_LIMITS.rowLength} characters`, file, line);
    }
    const isShortStart =
      line === 1 && !text.endsWith("\n") && unfinished.length + text.length < FILE_LIMITS.csvSampleLength;
    if (isShortStart) {
      // Readers judge a file by its first block, and the rest of a line is sure to follow soon.
      unfinished += text;
      continue;
    }
    if (end > 0) {
      // `join` makes one flat string. With `+`, every character would be read through an indirection.
      const block = [unfinished, text.slice(0, end)].join("");
      yield { text: block, line };
      line += countLineBreaks(block);
      unfinished = "";
    }
    unfinished += text.slice(end);
  }
  if (unfinished !== "") yield { text: `${unfinished}\n`, line };
}

/** A block's lines, without their line breaks. */
export function numberedLines(block: TextBlock): { text: string; line: number }[] {
  return block.text
    .slice(0, -1)
    .split("\n")
    .map((text, offset) => ({ text, line: block.line + offset }));
}

export function countLineBreaks(text: string): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
}
