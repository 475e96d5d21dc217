import type { FieldKind } from "./row.js";

/** `string` is an undeclared string, which counts both as a category and as text. */
export type SeenKind = FieldKind | "string" | "sparse";

export interface Field {
  readonly name: string;
  readonly salt: number;
  readonly declared: FieldKind | undefined;
  /** Its dense column, or -1. */
  column: number;
  /** The kind of its first learned value. */
  kind: SeenKind | undefined;
  /** How many of its keys `KeyOwners` holds. */
  ownedKeys: number;
}
