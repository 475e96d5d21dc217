import type { TableColumn } from "../table.js";
import { readRuns } from "./runs.js";

/** The values that a chunk's pages refer to by index. Its room is reused from page to page. */
export class Dictionary {
  #indices = new Int32Array(0);
  #numbers = new Float64Array(0);

  constructor(private readonly values: TableColumn) {}

  lookUp(bytes: Uint8Array, count: number): TableColumn {
    const { values } = this;
    if (this.#indices.length < count) this.#indices = new Int32Array(count);
    const indices = this.#indices.subarray(0, count);
    readRuns(bytes.subarray(1), bytes[0], indices);
    if (Array.isArray(values)) return gatherValues(values, indices);
    if (this.#numbers.length < count) this.#numbers = new Float64Array(count);
    return gatherNumbers(values, indices, this.#numbers.subarray(0, count));
  }
}

// Two loops, since one that met both kinds of array would be several times slower.

function gatherNumbers(values: Float64Array, indices: Int32Array, found: Float64Array): Float64Array {
  const size = values.length | 0;
  for (let at = 0, end = indices.length | 0; at < end; at++) found[at] = values[checked(indices[at], size)];
  return found;
}

function gatherValues<Value>(values: readonly Value[], indices: Int32Array): Value[] {
  const found = new Array<Value>(indices.length);
  for (let at = 0; at < indices.length; at++) found[at] = values[checked(indices[at], values.length)];
  return found;
}

function checked(index: number, length: number): number {
  if (index < 0 || index >= length) throw new Error("a value is not in its dictionary");
  return index;
}
