import type { Saved } from "../storage/saved.js";
import type { Field, SeenKind } from "./field.js";
import { KeyOwners } from "./key-owners.js";
import { saltOf } from "./keys.js";
import { LIMITS, MAX_DENSE_COLUMNS, MAX_LISTED_FIELDS } from "./limits.js";
import { describe } from "./refusal.js";
import type { FieldKind } from "./row.js";
import { Warnings } from "./warnings.js";

const SEEN_KINDS: readonly string[] = ["number", "category", "text", "string", "sparse"] satisfies SeenKind[];

export interface SchemaMark {
  readonly fields: number;
  readonly columns: number;
  readonly keys: number;
  readonly warnings: number;
}

/** The fields that a model has learned from, and which dense column each number field has. */
export class Schema {
  readonly fields: Field[] = [];
  readonly columns: Field[] = [];
  /** Only drift reports need it, so the drift monitor saves it. */
  readonly keyOwners = new KeyOwners();
  readonly warnings = new Warnings();
  /** Changes whenever the fields do. */
  revision = 0;
  private readonly byName = new Map<string, Field>();

  constructor(private readonly declared: ReadonlyMap<string, FieldKind>) {}

  get width(): number {
    return this.columns.length;
  }

  /** Whether a new number field would get no dense column. */
  get isFull(): boolean {
    return this.width === MAX_DENSE_COLUMNS || this.fields.length === MAX_LISTED_FIELDS;
  }

  /** A field that is not listed yet is made afresh, and changes nothing until it is admitted. */
  field(name: string): Field {
    const listed = this.byName.get(name);
    if (listed !== undefined) return listed;
    return { name, salt: saltOf(name), declared: this.declared.get(name), column: -1, kind: undefined, ownedKeys: 0 };
  }

  /** Lists a field, and gives a number a dense column, while there is room. */
  admit(field: Field, kind: SeenKind): void {
    if (field.kind === undefined) {
      if (this.fields.length >= MAX_LISTED_FIELDS) return;
      field.kind = kind;
      this.fields.push(field);
      this.byName.set(field.name, field);
      this.revision++;
    }
    if (kind === "number" && field.column < 0 && this.width < MAX_DENSE_COLUMNS) {
      field.column = this.columns.push(field) - 1;
      this.revision++;
    }
  }

  /** The warning leaves the value out, since a predict-only save holds it and must hold no row. */
  warnOfOtherKind({ name, kind: first }: Field, kind: SeenKind): void {
    if (first === undefined || first === kind) return;
    this.warnings.add(`field ${describe(name)} has held ${first} values, but was given a ${kind} value`);
  }

  mark(): SchemaMark {
    const { fields, columns, keyOwners, warnings } = this;
    return { fields: fields.length, columns: columns.length, keys: keyOwners.size, warnings: warnings.messages.length };
  }

  rollBack(mark: SchemaMark): void {
    this.keyOwners.rollBack(mark.keys);
    this.warnings.messages.length = mark.warnings;
    for (const field of this.columns.splice(mark.columns)) field.column = -1;
    for (const field of this.fields.splice(mark.fields)) this.byName.delete(field.name);
    this.revision++;
  }

  save(): unknown[] {
    return this.fields.map(({ name, kind, column }) => ({ name, kind, column }));
  }

  restore(saved: Saved): void {
    const items = saved.list([0, MAX_LISTED_FIELDS]);
    const width = items.filter((item) => item.at("column").value !== -1).length;
    saved.check(width <= MAX_DENSE_COLUMNS, "has too many number fields");
    for (const item of items) {
      const field = this.field(item.at("name").text());
      const kind = item.at("kind").text();
      field.column = item.at("column").integer([-1, width - 1]);
      item.check(field.kind === undefined && this.columns[field.column] === undefined, "repeats another field");
      item.check(SEEN_KINDS.includes(kind) && field.name.length <= LIMITS.nameLength, "is no valid field");
      field.kind = kind as SeenKind;
      this.fields.push(field);
      this.byName.set(field.name, field);
      if (field.column >= 0) this.columns[field.column] = field;
    }
  }
}
