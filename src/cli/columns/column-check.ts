import { isSparseVector } from "../../features/sparse-writer.js";
import { isPositionalName } from "../../streams/columns/label-column.js";
import { locate, quote, quoteList } from "../../streams/file-error.js";
import { FileError } from "../../streams/read-rows.js";
import { isTable, type Rows } from "../../streams/table.js";

/** JSON Lines has no header, and a row may leave keys out, so one row cannot show what the file lacks. */
const ROWS_SEARCHED = 1000;

interface Needs {
  id?: string;
  /** A model of events can do with its time and entities alone. */
  needsAField: boolean;
}

/** Looks in a file's first rows for a model's fields and the id column. */
export class ColumnCheck {
  readonly #unseen: Set<string>;
  readonly #id: string | undefined;
  readonly #needsAField: boolean;
  #rows = 0;
  #finished = false;
  #sawPositions = false;

  constructor(
    private readonly file: string,
    private readonly fields: readonly string[],
    private readonly warn: (message: string) => void,
    { id, needsAField }: Needs,
  ) {
    this.#id = id;
    this.#needsAField = needsAField && fields.length > 0;
    this.#unseen = new Set(id === undefined ? fields : [...fields, id]);
  }

  /** Whether the file can no longer be refused for its columns. */
  get passed(): boolean {
    return this.#hasAField && this.#hasId;
  }

  add(rows: Rows): void {
    for (let row = 0; row < rows.length && !this.#finished; row++) {
      if (!isTable(rows)) this.#see(isSparseVector(rows[row] as object) ? ["features"] : Object.keys(rows[row]));
      else if (row === 0) this.#see(rows.names);
      if (++this.#rows === ROWS_SEARCHED) this.finish();
    }
  }

  finish(): void {
    if (this.#finished || this.#rows === 0) return;
    this.#finished = true;
    const subject = this.#rows === ROWS_SEARCHED ? `its first ${ROWS_SEARCHED} rows have` : "it has";
    const isPositional = this.fields.length > 0 && this.fields.every(isPositionalName) && !this.#sawPositions;
    const hint = isPositional ? "; it learned from a file with no header, which --no-header reads" : "";
    if (!this.#hasAField) {
      const reason = `${subject} none of the model's fields, which are ${quoteList(this.fields)}`;
      throw new FileError(reason + hint, this.file);
    }
    if (!this.#hasId) throw new FileError(`${subject} no column ${quote(this.#id ?? "")} for --id`, this.file);
    if (this.#unseen.size > 0) {
      this.warn(
        locate(`${subject} no column ${quoteList([...this.#unseen])}; the model reads it as missing${hint}`, this.file),
      );
    }
  }

  #see(names: readonly string[]): void {
    for (const name of names) this.#unseen.delete(name);
    this.#sawPositions ||= names.some(isPositionalName);
  }

  get #hasAField(): boolean {
    return !this.#needsAField || this.fields.some((name) => !this.#unseen.has(name));
  }

  get #hasId(): boolean {
    return this.#id === undefined || !this.#unseen.has(this.#id);
  }
}
