import type { FieldValue } from "../features/row.js";

export type RecordRow = Record<string, FieldValue>;

/**
 * Makes rows that share one V8 shape, by cloning. At 900 columns a clone costs a thirtieth of storing every
 * field by name, so fields start at zero, which is what most cells of a wide file hold.
 */
export class RowTemplate {
  readonly #zeros: RecordRow;
  #keys: string[] | undefined;

  constructor(private readonly names: readonly string[]) {
    // Starting from null makes V8 give each field room for any value, so that the shape never has to change.
    // `fromEntries` defines `__proto__` as an own field, after which assigning to it is ordinary.
    this.#zeros = Object.fromEntries(names.map((name) => [name, null]));
    for (const name of names) this.#zeros[name] = 0;
  }

  /** A row of zeros. */
  create(): RecordRow {
    return { ...this.#zeros };
  }

  /** One row of the columns, which are in the order of the names. NaN becomes `null`. */
  createFrom(columns: readonly ArrayLike<FieldValue>[], row: number): RecordRow {
    const record = this.create();
    // V8 compares a string by its address once it has been a key.
    this.#keys ??= this.names.map((name) => Object.keys({ [name]: 0 })[0]);
    const keys = this.#keys;
    const count = keys.length;
    // A statement that always stores the same key is quicker than one in a loop over keys.
    if (count > 0) record[keys[0]] = orNull(columns[0][row]);
    if (count > 1) record[keys[1]] = orNull(columns[1][row]);
    if (count > 2) record[keys[2]] = orNull(columns[2][row]);
    if (count > 3) record[keys[3]] = orNull(columns[3][row]);
    if (count > 4) record[keys[4]] = orNull(columns[4][row]);
    if (count > 5) record[keys[5]] = orNull(columns[5][row]);
    if (count > 6) record[keys[6]] = orNull(columns[6][row]);
    if (count > 7) record[keys[7]] = orNull(columns[7][row]);
    if (count > 8) record[keys[8]] = orNull(columns[8][row]);
    if (count > 9) record[keys[9]] = orNull(columns[9][row]);
    if (count > 10) record[keys[10]] = orNull(columns[10][row]);
    if (count > 11) record[keys[11]] = orNull(columns[11][row]);
    for (let place = 12; place < count; place++) {
      const value = columns[place][row];
      if (value !== 0) record[keys[place]] = orNull(value);
    }
    return record;
  }
}

function orNull(value: FieldValue): FieldValue {
  return Number.isNaN(value) ? null : value;
}
