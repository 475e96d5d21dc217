import type { State } from "../storage/container.js";
import type { Saved } from "../storage/saved.js";
import type { Ints } from "../wasm/heap.js";
import type { Field } from "./field.js";
import { KEYS } from "./keys.js";

/** A quota for each field keeps a column of ids from crowding out the others. */
const KEYS_PER_FIELD = 512;
const MOST_KEYS = 8_192;

/**
 * The field behind each of the first keys that were learned, since a hash cannot tell. Nothing is ever evicted, so the
 * answer for a learned key is the same however far the encoder has run ahead.
 */
export class KeyOwners {
  /** The first key of each field that has any, in order of arrival. */
  readonly firstKeys: number[] = [];
  private readonly keys: number[] = [];
  private readonly owners = new Map<number, Field>();

  get size(): number {
    return this.keys.length;
  }

  ownerOf(key: number): Field | undefined {
    return this.owners.get(key);
  }

  record(field: Field, keys: Ints, from: number, to: number): void {
    if (field.kind === undefined) return;
    for (let entry = from; entry < to && field.ownedKeys < KEYS_PER_FIELD && this.size < MOST_KEYS; entry++) {
      this.add(field, keys.view[entry]);
    }
  }

  /** Whether `record` would add nothing, now or later. */
  covers(field: Field, keys: Ints, from: number, to: number): boolean {
    if (field.ownedKeys >= KEYS_PER_FIELD || this.size >= MOST_KEYS) return true;
    for (let entry = from; entry < to; entry++) if (!this.owners.has(keys.view[entry])) return false;
    return true;
  }

  rollBack(size: number): void {
    for (const key of this.keys.splice(size)) {
      if (--(this.owners.get(key) as Field).ownedKeys === 0) this.firstKeys.pop();
      this.owners.delete(key);
    }
  }

  save(fields: readonly Field[]): State {
    const places = new Map<Field | undefined, number>(fields.map((field, place) => [field, place]));
    return {
      keys: Int32Array.from(this.keys),
      fields: Uint16Array.from(this.keys, (key) => places.get(this.ownerOf(key)) as number),
    };
  }

  restore(saved: Saved, fields: readonly Field[]): void {
    const keys = saved.at("keys").array(Int32Array, [0, MOST_KEYS], KEYS);
    const places = saved.at("fields").array(Uint16Array, keys.length, [0, fields.length - 1]);
    for (let index = 0; index < keys.length; index++) this.add(fields[places[index]], keys[index]);
  }

  private add(field: Field, key: number): void {
    if (this.owners.has(key)) return;
    if (field.ownedKeys++ === 0) this.firstKeys.push(key);
    this.keys.push(key);
    this.owners.set(key, field);
  }
}
