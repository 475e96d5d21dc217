/** Columns that are mostly zero. An index that is not listed is zero. */
export interface SparseVector {
  readonly indices: ArrayLike<number>;
  readonly values: ArrayLike<number>;
}

/** `null`, `undefined` and `NaN` are missing. */
export type FieldValue = number | string | boolean | null | undefined | SparseVector;

/**
 * An array of strings is a set of categories, a `Date` is its hour and weekday, and an object or any other array is
 * fields with dotted names. Programs narrow a `FieldValue` by `typeof`, so that type cannot take these in.
 */
export type NestedValue =
  | FieldValue
  | bigint
  | Date
  | readonly NestedValue[]
  | (ArrayBufferView & ArrayLike<number | bigint>)
  | { readonly [field: string]: NestedValue };

/** `Value` itself if it is a `NestedValue` but for being, or holding, an `interface`. */
type Checked<Value> = Value extends NestedValue
  ? Value
  : Value extends (...parameters: never[]) => unknown
    ? never
    : Value extends object
      ? { readonly [Field in keyof Value]: Checked<Value[Field]> }
      : NestedValue;

/**
 * A string is the field `text`, an array's numbers are the fields `0`, `1`, ..., and a sparse vector is the field
 * `features`.
 */
export type Row =
  string | ArrayLike<number | null | undefined> | SparseVector | { readonly [field: string]: NestedValue };

/** A `Row`, or a record whose type is or holds an `interface`, which TypeScript does not count as one. */
export type RowOf<Fields> =
  | Row
  | (object & { readonly [Field in keyof Fields]: FieldValue })
  | (object & Fields & { readonly [Field in keyof Fields]: Checked<Fields[Field]> });

/** Numbers by field, one array a field, all of one length. `NaN` is missing. */
export type Columns = readonly ArrayLike<number>[] | { readonly [field: string]: ArrayLike<number> };

/** Labels that print the same, such as `1` and `"1"`, are one class. */
export type Label = string | number | boolean;

export type FieldKind = "number" | "category" | "text";

/** A row or label that was refused. The call that threw it changed nothing. */
export class RowError extends TypeError {
  override readonly name = "RowError";

  constructor(
    /** The cause, without the row's position. */
    readonly reason: string,
    /** The row's position in the call, from 0. */
    readonly row: number,
    readonly field?: string,
  ) {
    super(`row ${row}: ${reason}`);
  }
}
