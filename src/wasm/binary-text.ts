// The WASM as printable ASCII, laid out for gzip. Kernels repeat the same instructions on different locals, so the
// locals' indices go in a string of their own, which leaves much longer repeats in the rest. Any bytes round-trip:
// nothing here parses WASM, and a constant that looks like an instruction only costs a little room.

export type BinaryText = readonly [instructions: string, locals: string];

/** A value below BASE is one character. A larger one has a character for its multiple of BASE before that. */
const BASE = 80;
/** Past both quotes, which would need escapes. */
const FIRST_CHARACTER = 40;
/** Wraps 0xfd, which starts every SIMD instruction, round to a value of one character. */
const SHIFT = 3;

/** Which string holds the next byte: the second after `local.get`, `local.set` or `local.tee`. */
function partAfter(part: number, byte: number): number {
  return part === 0 && byte >= 0x20 && byte <= 0x22 ? 1 : 0;
}

export function encodeBinary(bytes: Uint8Array): BinaryText {
  const text: [string, string] = ["", ""];
  let part = 0;
  for (const byte of bytes) {
    const value = (byte + SHIFT) & 0xff;
    if (value >= BASE) text[part] += String.fromCharCode(FIRST_CHARACTER + BASE + Math.floor(value / BASE));
    text[part] += String.fromCharCode(FIRST_CHARACTER + (value % BASE));
    part = partAfter(part, byte);
  }
  return text;
}

export function decodeBinary(text: BinaryText): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(text[0].length + text[1].length);
  const read = [0, 0];
  let length = 0;
  for (let part = 0; read[part] < text[part].length; part = partAfter(part, bytes[length++])) {
    let value = text[part].charCodeAt(read[part]++) - FIRST_CHARACTER;
    if (value >= BASE) value = (value - BASE) * BASE + text[part].charCodeAt(read[part]++) - FIRST_CHARACTER;
    bytes[length] = value - SHIFT;
  }
  return bytes.subarray(0, length);
}
