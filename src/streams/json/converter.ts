import type { NestedValue, Row } from "../../features/row.js";
import { findNamedLabel, hasLabelName, LabelReader } from "../columns/label-column.js";
import { findLikelyLabelIn } from "../columns/likely-label.js";
import { isWeightColumn } from "../columns/weight-column.js";
import { FileError, quote, quoteList } from "../file-error.js";
import type { LabelledBatch, Reading } from "../format-reader.js";
import { checkColumns } from "../limits.js";
import { RowTemplate } from "../row-template.js";
import { type JsonLine, ValueReader } from "./values.js";

/** What a list of keys means. Rows in a run usually have the same keys, so it is worked out once for the run. */
interface Layout {
  keys: readonly string[];
  labelKey: string | undefined;
  fields: readonly string[];
  template: RowTemplate;
}

/** Turns flat objects into rows and labels. */
export class Converter {
  readonly #values: ValueReader;
  readonly #unseenIgnored: Set<string>;
  #layout: Layout | undefined;
  #firstRows: Row[] = [];
  #sawLabel = false;

  constructor(
    private readonly labelColumn: string | undefined,
    private readonly reading: Reading,
  ) {
    this.#values = new ValueReader(reading, new LabelReader(reading, () => findLikelyLabelIn(this.#firstRows)));
    this.#unseenIgnored = new Set(reading.ignore);
  }

  convert(parsed: readonly JsonLine[]): LabelledBatch {
    const batch: LabelledBatch = { rows: [], labels: [], lines: [], labelColumn: this.labelColumn };
    if (this.#firstRows.length === 0) this.#firstRows = batch.rows;
    for (const source of parsed) {
      const { keys, line } = source;
      if (!this.#layout || !sameKeys(keys, this.#layout.keys)) this.#layout = this.#layOut(keys, line);
      const { labelKey, fields, template } = this.#layout;
      const row: Record<string, NestedValue> = template.create();
      for (const field of fields) {
        const value = this.#values.readField(source, field);
        if (value !== 0) row[field] = value;
      }
      batch.rows.push(row);
      batch.labels.push(labelKey === undefined ? null : this.#values.readLabel(source, labelKey));
      batch.lines.push(line);
    }
    return batch;
  }

  /** With no header, a misspelt key shows only at the end. */
  finish(): void {
    const { file, label, warn } = this.reading;
    if (typeof label === "string" && !this.#sawLabel) throw new FileError(`no row has the label ${quote(label)}`, file);
    if (this.#unseenIgnored.size > 0) warn(`there is no column ${quoteList([...this.#unseenIgnored])} to ignore`);
  }

  #layOut(keys: readonly string[], line: number): Layout {
    const { file, label, weight, ignore } = this.reading;
    checkColumns(keys, file, line);
    let labelKey = findNamedLabel(keys, this.reading, line);
    if (label === undefined && this.labelColumn !== undefined && !hasLabelName(this.labelColumn)) {
      if (labelKey !== undefined) {
        const reason = `earlier rows lack this key, so ${quote(this.labelColumn)} was taken as the label`;
        throw new FileError(`${reason}; choose one with --label`, file, line, labelKey);
      }
      labelKey = keys.find((key) => key === this.labelColumn);
    }
    this.#sawLabel ||= labelKey !== undefined;
    for (const key of keys) this.#unseenIgnored.delete(key);
    // An ignored object that holds the label or the weight shows only in their names.
    for (const name of this.#unseenIgnored) {
      if (keys.some((key) => key.startsWith(`${name}.`) && (key === labelKey || isWeightColumn(key, weight))))
        this.#unseenIgnored.delete(name);
    }
    const fields = keys.filter((key) => key !== labelKey && !ignore.has(key));
    return { keys, labelKey, fields, template: new RowTemplate(fields) };
  }
}

function sameKeys(a: readonly string[], b: readonly string[]): boolean {
  return a.length === b.length && a.every((key, index) => key === b[index]);
}
