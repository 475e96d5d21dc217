// Parquet's mix of repeated and bit-packed runs, in which levels and dictionary indices are stored. Much of the time
// of reading goes here, and hyparquet's own decoder is slowed by filling arrays of any type.

/** So that a value and the rest of its first byte fit in 32 bits. It allows a dictionary of 33 million values. */
const WIDEST = 25;

/** Fills `values` with numbers of `width` bits. */
export function readRuns(bytes: Uint8Array, width: number, values: Int32Array): void {
  if (width > WIDEST) throw new Error("a dictionary is too large");
  if (width === 0) return void values.fill(0);
  // With room after the end, any value can be read as part of four bytes.
  const padded = new Uint8Array(bytes.length + 4);
  padded.set(bytes);
  const view = new DataView(padded.buffer);
  const cursor = { bytes, at: 0 };
  for (let filled = 0; filled < values.length; ) {
    if (cursor.at >= bytes.length) throw new Error("a page ends early");
    const header = readVarint(cursor);
    const isPacked = (header & 1) === 1;
    const end = Math.min(values.length, filled + (header >>> 1) * (isPacked ? 8 : 1));
    if (isPacked) {
      unpack(view, cursor.at, width, values, filled, end);
      cursor.at += (header >>> 1) * width;
    } else {
      repeat(readRepeated(cursor, width), values, filled, end);
    }
    filled = end;
  }
}

/** Whether the first run alone gives `value` so many times. */
export function repeats(bytes: Uint8Array, width: number, value: number, count: number): boolean {
  const cursor = { bytes, at: 0 };
  const header = readVarint(cursor);
  return (header & 1) === 0 && header >>> 1 >= count && readRepeated(cursor, width) === value;
}

interface Cursor {
  readonly bytes: Uint8Array;
  at: number;
}

function readVarint(cursor: Cursor): number {
  let value = 0;
  for (let shift = 0, byte = 128; byte >= 128; shift += 7) {
    byte = cursor.bytes[cursor.at++];
    value |= (byte & 127) << shift;
  }
  return value;
}

function readRepeated(cursor: Cursor, width: number): number {
  let value = 0;
  for (let shift = 0; shift < width; shift += 8) value |= cursor.bytes[cursor.at++] << shift;
  return value;
}

/** Most runs are too short to repay a call of `fill`. */
function repeat(value: number, values: Int32Array, from: number, to: number): void {
  for (let place = from; place < to; place++) values[place] = value;
}

function unpack(view: DataView, start: number, width: number, values: Int32Array, from: number, to: number): void {
  const mask = (1 << width) - 1;
  for (let place = from, bit = 0; place < to; place++, bit += width) {
    values[place] = (view.getInt32(start + (bit >>> 3), true) >> (bit & 7)) & mask;
  }
}
