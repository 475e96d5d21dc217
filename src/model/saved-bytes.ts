import { describe } from "../features/refusal.js";
import { typeName } from "../features/type-guards.js";

/** Checks what a caller gave to `load`. */
export function savedBytes(given: unknown): Uint8Array {
  if (typeName(given) === "Uint8Array") return given as Uint8Array;
  if (typeName(given) === "ArrayBuffer") return new Uint8Array(given as ArrayBuffer);
  throw new TypeError(`a saved model must be a Uint8Array or an ArrayBuffer, not ${describe(given)}`);
}
