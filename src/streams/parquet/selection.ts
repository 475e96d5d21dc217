import { warnOfAbsentColumns } from "../columns/absent-columns.js";
import { chooseLabel, hasLabelName, nameAtPosition, withIgnoredNames } from "../columns/label-column.js";
import { isWeightColumn } from "../columns/weight-column.js";
import { FileError } from "../file-error.js";
import type { Reading } from "../format-reader.js";
import { checkColumns } from "../limits.js";
import type { Column } from "./schema.js";

/** The schema is on no row. */
const NO_ROW = 0;

/** Which of a file's columns are read, and as what. */
export class Selection {
  /** With names in place of positions. */
  readonly reading: Reading;
  readonly label: string | undefined;
  /** The label's among them. */
  readonly columns: readonly Column[];
  /** These hold no others, so `a.1` is not ignored with `a`. */
  readonly #flat: ReadonlySet<string>;

  constructor(stored: readonly Column[], asked: Reading) {
    const { file, weight } = asked;
    const isAskedFor = (name: string) => name === asked.label || asked.fields.has(name);
    const columns = stored.filter(({ name, isIndex }) => !isIndex || isAskedFor(name));
    const names = columns.map(({ name }) => name);
    this.#flat = new Set(stored.flatMap(({ name, isNested }) => (isNested ? [] : [name])));
    const named = (name: string): string => (names.includes(name) ? name : (nameAtPosition(name, names) ?? name));
    this.reading = {
      ...withIgnoredNames(asked, names),
      label: typeof asked.label === "string" ? named(asked.label) : asked.label,
      fields: new Map([...asked.fields].map(([name, kind]) => [named(name), kind])),
    };
    const holds = ({ name, isNested }: Column, inner: string | undefined) => isNested && liesIn(inner ?? "", name);
    const exists = (name: string) =>
      stored.some((column) => column.name === name || liesIn(column.name, name) || holds(column, name));
    warnOfAbsentColumns(exists, this.reading);

    const { label } = this.reading;
    // A nested label's parts would become fields, and give the answer away.
    const struct = columns.flatMap(structsAround).find((name) => this.#isMeantAsLabel(name));
    if (struct !== undefined) throw nestedLabel(file, struct);
    const candidates = columns.filter(({ name }) => typeof label === "string" || !this.#isIgnored(name));
    // pandas stores its index last, where the label is looked for.
    const ordered = [...candidates.filter(({ isIndex }) => isIndex), ...candidates.filter(({ isIndex }) => !isIndex)];
    this.label =
      label && columns.some((column) => holds(column, label))
        ? label
        : chooseLabel(
            ordered.map(({ name }) => name),
            this.reading,
            NO_ROW,
          );
    if (columns.some(({ name, isNested }) => isNested && name === this.label)) throw nestedLabel(file, this.label);

    this.columns = columns.filter(
      (column) => this.keeps(column.name) || holds(column, this.label) || holds(column, weight),
    );
    const kept = this.columns.map(({ name }) => name);
    checkColumns(kept, file, NO_ROW);
    const seen = new Set<string>();
    const twin = kept.find((name) => seen.size === seen.add(name).size);
    if (twin !== undefined) {
      throw new FileError("two columns have this name; leave them out with --ignore", file, undefined, twin);
    }
  }

  /** The label and the weight are read even inside an ignored struct. */
  keeps(name: string): boolean {
    return !this.#isIgnored(name) || name === this.label || isWeightColumn(name, this.reading.weight);
  }

  #isIgnored(name: string): boolean {
    const { ignore } = this.reading;
    for (let end = name.length; end > 0; end = name.lastIndexOf(".", end - 1)) {
      const outer = name.slice(0, end);
      if (ignore.has(outer) && (outer === name || !this.#flat.has(outer))) return true;
    }
    return false;
  }

  #isMeantAsLabel(name: string): boolean {
    const { label } = this.reading;
    if (label === undefined) return hasLabelName(name) && !this.#isIgnored(name);
    return label !== false && label.toLowerCase() === name.toLowerCase();
  }
}

function liesIn(inner: string, outer: string): boolean {
  return inner.startsWith(`${outer}.`);
}

function structsAround({ path }: Column): string[] {
  return path.slice(1, -1).map((node) => node.path.join("."));
}

export function nestedLabel(file: string, column: string | undefined, row?: number): FileError {
  const reason = "a label must be one string, number or boolean; choose another column or a part of it with --label";
  return new FileError(reason, file, row, column);
}
