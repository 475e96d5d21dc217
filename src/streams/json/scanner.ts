import { FileError, quote } from "../file-error.js";
import type { TextBlock } from "../format-reader.js";
import { FILE_LIMITS } from "../limits.js";
import { AS_RECORDS } from "./shape.js";

/** An object's text, and the line on which it starts. */
export interface RecordText extends TextBlock {
  /** Whether it was found between brackets, and not between line breaks. */
  isScanned?: true;
  isInArray?: boolean;
}

const [QUOTE, BACKSLASH, OPEN, CLOSE, LF, CR] = [...'"\\{}\n\r'].map((mark) => mark.charCodeAt(0));

/** For each place between records, the marks that may come there and where they lead. */
const GRAMMAR = {
  outside: { expected: "a JSON object or an array of them", next: { "[": "opened", "{": "outside" } },
  opened: { expected: "a record, which is a JSON object", next: { "{": "afterRecord", "]": "outside" } },
  afterRecord: { expected: '"," or "]" after a record', next: { ",": "opened", "]": "outside" } },
} as const;

type Place = keyof typeof GRAMMAR;

/** Cuts objects out of JSON text, wherever its lines break. It holds only the unfinished one. */
export class RecordScanner {
  #place: Place = "outside";
  #line = 1;
  #previous = 0;
  /** Braces open in the current record, which is `#held` so far and began on `#startLine`. */
  #depth = 0;
  #held = "";
  #startLine = 0;
  #isInString = false;
  #isEscaped = false;

  constructor(private readonly file: string) {}

  add(piece: string): RecordText[] {
    const records: RecordText[] = [];
    let start = 0;
    for (let at = 0; at < piece.length; at++) {
      const code = piece.charCodeAt(at);
      if (code === CR || (code === LF && this.#previous !== CR)) this.#line++;
      this.#previous = code;
      if (this.#depth === 0) {
        this.#readBetween(piece, at);
        start = at;
      } else if (this.#closesRecord(code)) {
        const text = this.#hold(piece.slice(start, at + 1));
        records.push({ text, line: this.#startLine, isScanned: true, isInArray: this.#place !== "outside" });
        this.#held = "";
      }
    }
    if (this.#depth > 0) this.#hold(piece.slice(start));
    return records;
  }

  finish(): void {
    if (this.#depth > 0) throw new FileError("the object that starts here is never closed", this.file, this.#startLine);
    if (this.#place === "outside") return;
    throw new FileError('it ends before the array\'s "]", so it may have been cut short', this.file, this.#line);
  }

  #readBetween(piece: string, at: number): void {
    const mark = piece[at];
    if (mark.trim() === "") return;
    const { expected, next } = GRAMMAR[this.#place];
    const place = (next as Partial<Record<string, Place>>)[mark];
    if (place === undefined) {
      const remedy = this.#place === "opened" ? `; ${AS_RECORDS}` : "";
      throw new FileError(
        `expected ${expected}, not ${quote(piece.slice(at, at + 20))}${remedy}`,
        this.file,
        this.#line,
      );
    }
    this.#place = place;
    if (mark === "{") [this.#depth, this.#startLine] = [1, this.#line];
  }

  #closesRecord(code: number): boolean {
    if (this.#isInString) {
      this.#isInString = this.#isEscaped || code !== QUOTE;
      this.#isEscaped = !this.#isEscaped && code === BACKSLASH;
    } else if (code === QUOTE) this.#isInString = true;
    else if (code === OPEN) this.#depth++;
    else if (code === CLOSE) this.#depth--;
    return this.#depth === 0;
  }

  #hold(text: string): string {
    this.#held += text;
    if (this.#held.length <= FILE_LIMITS.rowLength) return this.#held;
    const cause = `the object that starts here is longer than ${FILE_LIMITS.rowLength} characters`;
    const remedy = this.#place === "outside" ? `; if it holds the whole table, ${AS_RECORDS}` : "";
    throw new FileError(cause + remedy, this.file, this.#startLine);
  }
}
