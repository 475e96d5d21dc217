import { FileError, quote } from "../file-error.js";
import { checkName, FILE_LIMITS } from "../limits.js";
import { isBrace, isMark, type Token } from "./tokens.js";

export interface Attribute {
  name: string;
  type: "numeric" | "nominal" | "string" | "date";
  /** A nominal's values, in their declared order. */
  values?: ReadonlySet<string>;
  line: number;
}

/** Gathers the declarations above `@data`. */
export class Header {
  readonly attributes: Attribute[] = [];
  readonly names = new Set<string>();
  /** The names that KEEL's `@inputs` and `@outputs` list. */
  inputs: readonly string[] = [];
  outputs: readonly string[] = [];
  /** Wide files declare `{0,1}` many thousands of times, so equal lists share a set. */
  readonly #lists = new Map<string, ReadonlySet<string>>();
  #length = 0;
  #values = 0;

  constructor(private readonly file: string) {}

  /** Takes one line, of `length` characters. Returns whether it ends the header. */
  read(tokens: readonly Token[], length: number, line: number): boolean {
    this.#length += length + 1;
    this.#checkLimit(this.#length, FILE_LIMITS.arffHeaderLength, "characters", line);
    if (tokens.length === 0) return false;
    const keyword = tokens[0].text.toLowerCase();
    if (keyword === "@attribute") this.#declare(tokens, line);
    else if (/^@inputs?$/.test(keyword)) this.inputs = listedNames(tokens);
    else if (/^@outputs?$/.test(keyword)) this.outputs = listedNames(tokens);
    else if (keyword === "@data") {
      if (this.attributes.length === 0) throw new FileError("no @attribute comes before @data", this.file, line);
      if (tokens.length > 1) throw new FileError("rows must start on the line after @data", this.file, line);
    } else if (keyword !== "@relation") {
      throw new FileError(`expected @relation, @attribute or @data, not ${quote(tokens[0].text)}`, this.file, line);
    }
    return keyword === "@data";
  }

  #declare(tokens: readonly Token[], line: number): void {
    if (tokens.length < 3 || isBrace(tokens[1])) {
      throw new FileError("@attribute needs a name and a type", this.file, line);
    }
    const name = tokens[1].text;
    checkName(name, this.file, line);
    if (this.names.has(name)) throw new FileError("two attributes have this name", this.file, line, name);
    this.#checkLimit(this.names.add(name).size, FILE_LIMITS.arffAttributes, "attributes", line);
    this.attributes.push(
      isMark(tokens[2], "{")
        ? { name, type: "nominal", values: this.#readValues(tokens.slice(3), line, name), line }
        : { name, type: this.#readType(tokens.slice(2), line, name), line },
    );
  }

  #readType(tokens: readonly Token[], line: number, name: string): Attribute["type"] {
    const [{ text }, next] = tokens;
    const type = text.toLowerCase();
    if (type === "date") return type;
    if (type === "string" && next === undefined) return type;
    // KEEL's files add a range, as in `real [0, 1]`.
    if (/^(numeric|real|integer) ?($|[[(])/i.test(tokens.map((token) => token.text).join(" "))) return "numeric";
    const reason =
      type === "relational"
        ? "relational attributes hold several rows in one, and are not read"
        : `expected numeric, string, date or {values}, not ${quote(next ? `${text} ${next.text}` : text)}; quote a name that holds a space`;
    throw new FileError(reason, this.file, line, name);
  }

  #readValues(tokens: readonly Token[], line: number, name: string): ReadonlySet<string> {
    const listed = tokens.slice(0, -1);
    if (!isMark(tokens.at(-1), "}") || listed.some(isBrace)) {
      throw new FileError("the list of values must end the line, with one }", this.file, line, name);
    }
    const values = listed.filter((token) => !isMark(token, "")).map(({ text }) => text);
    this.#values += values.length;
    this.#checkLimit(this.#values, FILE_LIMITS.arffNominalValues, "nominal values", line);
    const key = JSON.stringify(values);
    const list = this.#lists.get(key) ?? new Set(values);
    this.#lists.set(key, list);
    return list;
  }

  #checkLimit(count: number, limit: number, things: string, line: number): void {
    if (count > limit) throw new FileError(`the header has more than ${limit} ${things}`, this.file, line);
  }
}

function listedNames(tokens: readonly Token[]): string[] {
  return tokens.slice(1).flatMap(({ text }) => text || []);
}
