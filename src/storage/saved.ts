import type { ArrayType, NumberArray } from "../wasm/heap.js";

/** The least and the most that a number may be. */
export type Range = readonly [number, number];

export const ANY_INTEGER: Range = [-(2 ** 31), 2 ** 31 - 1];
export const COUNT: Range = [0, Number.MAX_SAFE_INTEGER];
export const SHARE: Range = [0, 1.001];
export const FINITE: Range = [-Number.MAX_VALUE, Number.MAX_VALUE];
/** Small enough that a kernel's sums of products of three stay finite as f32. */
export const MODEST: Range = [-1e9, 1e9];

interface Arrays {
  readonly bytes: Uint8Array;
  /** Bounds the total, so that a small file cannot claim the same bytes over and over. */
  taken: number;
}

export function damaged(reason: string): Error {
  return new Error(`the model is corrupted: ${reason}`);
}

/** A part of a loaded file. It is untrusted, so a value can only be had by saying what it may be. */
export class Saved {
  constructor(
    readonly value: unknown,
    private readonly path: string,
    private readonly arrays: Arrays,
  ) {}

  get isAbsent(): boolean {
    return this.value === undefined || this.value === null;
  }

  at(key: string): Saved {
    this.check(typeof this.value === "object" && this.value !== null, "is not an object");
    const record = this.value as Record<string, unknown>;
    return new Saved(Object.hasOwn(record, key) ? record[key] : undefined, `${this.path}.${key}`, this.arrays);
  }

  /** For a migration: adds or replaces keys of an object. */
  assign(values: Readonly<Record<string, unknown>>): void {
    this.check(typeof this.value === "object" && this.value !== null, "is not an object");
    Object.assign(this.value as object, values);
  }

  /** For a migration: the value of an array, to be put in a second place and so read twice. */
  shareArray(): unknown {
    this.arrays.taken -= this.list(2)[1].integer([0, this.arrays.bytes.length]);
    return this.value;
  }

  check(holds: boolean, fault: string): void {
    if (!holds) throw damaged(`${this.path} ${fault}`);
  }

  number([least, most]: Range): number {
    const { value } = this;
    this.check(
      typeof value === "number" && value >= least && value <= most,
      `is not a number from ${least} to ${most}`,
    );
    return value as number;
  }

  integer(range: Range): number {
    this.check(Number.isInteger(this.value), "is not a whole number");
    return this.number(range);
  }

  flag(): boolean {
    this.check(typeof this.value === "boolean", "is not true or false");
    return this.value as boolean;
  }

  text(): string {
    this.check(typeof this.value === "string", "is not a string");
    return this.value as string;
  }

  /** A single number asks for exactly that length. */
  list(length: Range | number): Saved[] {
    this.check(Array.isArray(this.value), "is not a list");
    const items = this.value as unknown[];
    this.checkLength(items.length, length);
    return items.map((item, index) => new Saved(item, `${this.path}[${index}]`, this.arrays));
  }

  numbers(length: Range | number, range: Range): number[] {
    return this.list(length).map((item) => item.number(range));
  }

  /** Without a range, any bits will do. With one, NaN passes only if it is allowed. */
  array<T extends NumberArray>(type: ArrayType<T>, length: Range | number, range?: Range, allowNaN = false): T {
    const { arrays } = this;
    const [start, byteLength] = this.list(2).map((item) => item.integer([0, arrays.bytes.length]));
    arrays.taken += byteLength;
    this.check(Math.max(start + byteLength, arrays.taken) <= arrays.bytes.length, "lies outside the file");
    const count = byteLength / type.BYTES_PER_ELEMENT;
    this.checkLength(count, length);
    const values = new type(new Uint8Array(arrays.bytes.subarray(start, start + byteLength)).buffer, 0, count);
    if (range === undefined) return values;
    const [least, most] = range;
    for (let index = 0; index < count; index++) {
      const value = values[index];
      if ((value >= least && value <= most) || (allowNaN && Number.isNaN(value))) continue;
      this.check(false, `holds ${value}, which is not from ${least} to ${most}`);
    }
    return values;
  }

  private checkLength(found: number, wanted: Range | number): void {
    const [least, most] = typeof wanted === "number" ? [wanted, wanted] : wanted;
    this.check(Number.isInteger(found) && found >= least && found <= most, `has a wrong length, ${found}`);
  }
}
