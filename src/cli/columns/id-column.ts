import { isMissingValue } from "../../features/flatten.js";
import type { FieldKind, FieldValue } from "../../index.js";
import { type NumberConventions, NumberReader } from "../../streams/numbers/numbers.js";
import type { RecordRow } from "../../streams/row-template.js";
import { isTable, type Rows } from "../../streams/table.js";

/** The column that `predict` copies to its output. It is read as strings, so that `007` keeps its zeros. */
export class IdColumn {
  /** Only if the model also takes the column as a number. */
  readonly #numbers: NumberReader | undefined;

  constructor(
    readonly column: string,
    kinds: Readonly<Record<string, FieldKind>>,
    conventions: NumberConventions,
  ) {
    this.#numbers = kinds[column] === "number" ? new NumberReader(conventions) : undefined;
  }

  /** Gives each row's id, and leaves in the row what the model expects there. */
  take(rows: Rows, lines: readonly number[]): FieldValue[] {
    const { column } = this;
    if (isTable(rows)) {
      const cells = rows.columns[rows.names.indexOf(column)];
      return lines.map((line, index) => {
        const id = cells?.[index];
        if (typeof id !== "string") return isMissingValue(id) ? null : id;
        if (this.#numbers) (cells as FieldValue[])[index] = this.#numbers.read(id.trim(), line, column);
        return id;
      });
    }
    return (rows as RecordRow[]).map((row, index) => {
      const id = Object.hasOwn(row, column) ? row[column] : null;
      if (typeof id !== "string") return id;
      if (this.#numbers) row[column] = this.#numbers.read(id.trim(), lines[index], column);
      return id;
    });
  }
}
