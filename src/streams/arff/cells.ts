import { FileError, quote } from "../file-error.js";
import type { Reading } from "../format-reader.js";
import { parseIndex } from "../numbers/numbers.js";
import type { Attribute } from "./header.js";
import { isBrace, isMark, type Token } from "./tokens.js";

/** The values that a row spells out, by the position of their attribute. */
export type Cells = Map<number, Token>;

/** Matches the tokens of a dense or sparse row to the attributes. */
export class CellSplitter {
  #sawWeight = false;

  constructor(
    private readonly attributes: readonly Attribute[],
    private readonly reading: Reading,
  ) {}

  split(tokens: readonly Token[], line: number): Cells {
    const row = this.#withoutWeight(tokens, line);
    return isMark(row[0], "{") ? this.#sparse(row, line) : this.#dense(row, line);
  }

  #withoutWeight(tokens: readonly Token[], line: number): readonly Token[] {
    const start = tokens.length - 3;
    if (start < 1 || !isMark(tokens[start], "{") || !isMark(tokens.at(-1), "}")) return tokens;
    const weight = Number(tokens[start + 1].text);
    if (Number.isNaN(weight)) return tokens;
    if (weight !== 1 && !this.#sawWeight) {
      this.#sawWeight = true;
      this.reading.warn("instance weights are not used; every row counts once", line);
    }
    return tokens.slice(0, start);
  }

  #dense(tokens: readonly Token[], line: number): Cells {
    const width = this.attributes.length;
    const values = tokens.length === width + 1 && isMark(tokens[width], "") ? tokens.slice(0, width) : tokens;
    const brace = values.findIndex(isBrace);
    if (brace >= 0) throw this.#refuse("quote a value that holds a brace", line, brace);
    if (values.length !== width) {
      const hint = values.length > width ? "; quote a value that holds a space or a comma" : "";
      const reason = `the header declares ${width} values, but the row has ${values.length}${hint}`;
      throw this.#refuse(reason, line, Math.min(values.length, width - 1));
    }
    return new Map(values.entries());
  }

  #sparse(tokens: readonly Token[], line: number): Cells {
    if (!isMark(tokens.at(-1), "}")) throw this.#refuse("a sparse row must end with }", line);
    const last = this.attributes.length - 1;
    const cells: Cells = new Map();
    for (let at = 1; at < tokens.length - 1; at += 2) {
      const position = parseIndex(tokens[at].text);
      if (position < 0 || position > last) {
        throw this.#refuse(`expected an attribute's index, from 0 to ${last}, not ${quote(tokens[at].text)}`, line);
      }
      const value = tokens[at + 1];
      if (isBrace(value) || isMark(value, "")) throw this.#refuse("the index has no value after it", line, position);
      if (cells.has(position)) throw this.#refuse("the index is given twice", line, position);
      cells.set(position, value);
    }
    return cells;
  }

  #refuse(reason: string, line: number, position = -1): FileError {
    return new FileError(reason, this.reading.file, line, this.attributes[position]?.name);
  }
}
