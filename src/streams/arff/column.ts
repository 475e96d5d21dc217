import { FileError, quote, quoteList } from "../file-error.js";
import type { Reading } from "../format-reader.js";
import { isLongInteger, warnOfRounding } from "../numbers/long-integers.js";
import type { NumberReader } from "../numbers/numbers.js";
import type { Attribute } from "./header.js";
import { isMark, type Token } from "./tokens.js";

/** Reads one attribute's values as numbers or as strings: as the caller declared, or else as the header does. */
export class Column {
  readonly name: string;
  readonly holdsNumbers: boolean;
  /** What a sparse row means by leaving the attribute out. Weka stores a zero, which is a nominal's first value. */
  readonly omitted: string;
  /** What an undeclared numeric attribute holds. Its first value decides, and a long integer is an id. */
  #found: "nothing" | "numbers" | "rounded numbers" | "ids" | undefined;

  constructor(
    readonly attribute: Attribute,
    readonly position: number,
    private readonly numbers: NumberReader,
    private readonly reading: Reading,
  ) {
    const { name, type, values } = attribute;
    const kind = reading.fields.get(name);
    const isFlag = values?.size === 2 && values.has("0") && values.has("1");
    const [first = ""] = values ?? [];
    this.name = name;
    this.holdsNumbers = kind === undefined ? type === "numeric" || isFlag : kind === "number";
    this.omitted = type === "numeric" ? "0" : first;
    if (kind === undefined && type === "numeric") this.#found = "nothing";
  }

  read(token: Token | undefined, line: number): number | string | null {
    if (this.#found === "nothing" && isLongInteger(token?.text ?? "")) this.#found = "ids";
    if (!this.holdsNumbers || this.#found === "ids") return this.readText(token, line) || null;
    const value = this.readNumber(token, line);
    if (this.#found === "nothing" && value !== null) this.#found = "numbers";
    if (this.#found === "numbers" && token && isLongInteger(token.text)) {
      this.#found = "rounded numbers";
      warnOfRounding(token.text, this.reading, line, this.name);
    }
    return value;
  }

  readNumber(token: Token | undefined, line: number): number | null {
    const text = this.readText(token, line);
    const plain = this.numbers.readPlain(text);
    return Number.isNaN(plain) ? this.numbers.read(text.trim(), line, this.name) : plain;
  }

  /** Empty if the value is missing. */
  readText(token: Token | undefined, line: number): string {
    if (token === undefined) return this.omitted;
    if (isMark(token, "?") || token.text === "") return "";
    const { type, values } = this.attribute;
    // KEEL's mark for a missing value.
    if (token.text === "<null>" && !token.quoted && type !== "string" && !values?.has(token.text)) return "";
    if (values === undefined || values.has(token.text)) return token.text;
    const reason = `${quote(token.text)} is not among the declared values, ${quoteList([...values])}`;
    throw new FileError(reason, this.reading.file, line, this.name);
  }
}
