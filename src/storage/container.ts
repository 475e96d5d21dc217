import type { NumberArray } from "../wasm/heap.js";
import { damaged, Saved } from "./saved.js";

// docs/saved-models.md describes the layout.
const MAGIC = [0x89, 0x53, 0x4b, 0x45, 0x57, 0x0d, 0x0a, 0x1a];
/** A change to what is stored, or to how fields and words are hashed, takes a new one and a step in model/migrations. */
const VERSION = 2;
const VERSION_AT = 8;
const LENGTH_AT = 12;
const CHECKSUM_AT = 16;
const JSON_LENGTH_AT = 20;
const HEADER_BYTES = 24;
export const MAX_MODEL_BYTES = 2 ** 30;

/** Plain data, and typed arrays outside the heap. */
export type State = { readonly [key: string]: unknown };

export function pack(state: State): Uint8Array {
  const arrays: NumberArray[] = [];
  let arrayBytes = 0;
  const text = JSON.stringify(state, (_, value: unknown) => {
    if (!ArrayBuffer.isView(value)) return value;
    arrays.push(value as NumberArray);
    arrayBytes += value.byteLength;
    return [arrayBytes - value.byteLength, value.byteLength];
  });
  const json = new TextEncoder().encode(text);
  const length = HEADER_BYTES + json.length + arrayBytes;
  if (length > MAX_MODEL_BYTES) throw tooLarge(length);

  const bytes = new Uint8Array(length);
  bytes.set(MAGIC);
  bytes.set(json, HEADER_BYTES);
  let at = HEADER_BYTES + json.length;
  for (const array of arrays) {
    bytes.set(new Uint8Array(array.buffer, array.byteOffset, array.byteLength), at);
    at += array.byteLength;
  }
  const header = new DataView(bytes.buffer);
  header.setUint32(VERSION_AT, VERSION, true);
  header.setUint32(LENGTH_AT, length, true);
  header.setUint32(JSON_LENGTH_AT, json.length, true);
  header.setUint32(CHECKSUM_AT, crc32(bytes.subarray(JSON_LENGTH_AT)), true);
  return bytes;
}

export interface Unpacked {
  /** Of the format that it was written in. */
  readonly version: number;
  readonly saved: Saved;
}

export function unpack(bytes: Uint8Array): Unpacked {
  if (bytes.length > MAX_MODEL_BYTES) throw tooLarge(bytes.length);
  if (bytes.length === 0) throw new Error("not a Skewstream model: it is empty");
  if (MAGIC.some((byte, index) => index < bytes.length && bytes[index] !== byte)) {
    throw new Error("not a Skewstream model: it does not start with the magic number");
  }
  if (bytes.length < HEADER_BYTES) throw new Error("the model is truncated: it ends within its header");
  const header = new DataView(bytes.buffer, bytes.byteOffset, HEADER_BYTES);
  const version = header.getUint32(VERSION_AT, true);
  if (version > VERSION) {
    throw new Error(
      `the model has format version ${version}, from a newer Skewstream; this one reads up to ${VERSION}`,
    );
  }
  if (version === 0) throw damaged("its format version is 0");
  const length = header.getUint32(LENGTH_AT, true);
  if (bytes.length < length) throw new Error(`the model is truncated: it has ${bytes.length} of ${length} bytes`);
  if (bytes.length > length) throw damaged(`it has ${bytes.length - length} bytes after its end`);
  if (crc32(bytes.subarray(JSON_LENGTH_AT)) !== header.getUint32(CHECKSUM_AT, true)) {
    throw damaged("its checksum does not match");
  }
  const jsonEnd = HEADER_BYTES + header.getUint32(JSON_LENGTH_AT, true);
  let state: unknown;
  try {
    state = JSON.parse(new TextDecoder().decode(bytes.subarray(HEADER_BYTES, jsonEnd)));
  } catch {
    throw damaged("its description is not JSON");
  }
  return { version, saved: new Saved(state, "model", { bytes: bytes.subarray(jsonEnd), taken: 0 }) };
}

function tooLarge(length: number): RangeError {
  return new RangeError(`the model has ${length} bytes; the limit is ${MAX_MODEL_BYTES}`);
}

let crcTable: Int32Array | undefined;

/** The CRC-32 of zlib and PNG. Browsers have no synchronous checksum to call. */
function crc32(bytes: Uint8Array): number {
  // Part n of the table holds a byte's remainder after n more zero bytes, so that a step can take four bytes.
  crcTable ??= new Int32Array(4 * 256).map((_, entry) => {
    let remainder = entry & 0xff;
    for (let bit = 8 * (1 + (entry >> 8)); bit > 0; bit--)
      remainder = (remainder >>> 1) ^ (-(remainder & 1) & 0xedb88320);
    return remainder;
  });
  const table = crcTable;
  const words = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let crc = -1;
  let index = 0;
  for (const end = bytes.length - 3; index < end; index += 4) {
    crc ^= words.getInt32(index, true);
    crc =
      table[768 + (crc & 0xff)] ^
      table[512 + ((crc >>> 8) & 0xff)] ^
      table[256 + ((crc >>> 16) & 0xff)] ^
      table[crc >>> 24];
  }
  for (; index < bytes.length; index++) crc = (crc >>> 8) ^ table[(crc ^ bytes[index]) & 0xff];
  return ~crc >>> 0;
}
