// The WASM as printable ASCII, laid out for gzip. Kernels repeat the same instructions on different locals, so the
// locals go in a string of their own, which leaves much longer repeats in the rest. Each is written as its rank by
// last use (move-to-front), so that similar code gives similar ranks. Any bytes round-trip: nothing here parses WASM,
// and a constant that looks like an instruction only costs a little room. It saves about 4 KB against hex.

export type BinaryText = readonly [instructions: string, locals: string];

const INSTRUCTIONS = 0;
const LOCALS = 1;

/** A value below BASE is one character. A larger one has a character for its multiple of BASE before that. */
const BASE = 80;
/** Past both quotes, which would need escapes. */
const FIRST_CHARACTER = 40;
/** Wraps 0xfd, which starts every SIMD instruction, round to a value of one character. */
const SHIFT = 3;

/** Which string holds the next byte. A local follows `local.get`, `local.set` and `local.tee`. */
function partAfter(part: number, byte: number): number {
  return part === INSTRUCTIONS && byte >= 0x20 && byte <= 0x22 ? LOCALS : INSTRUCTIONS;
}

function moveToFront(recent: Uint8Array, rank: number): number {
  const local = recent[rank];
  for (let index = rank; index > 0; index--) recent[index] = recent[index - 1];
  recent[0] = local;
  return local;
}

export function encodeBinary(bytes: Uint8Array): BinaryText {
  const text: [string, string] = ["", ""];
  const recent = new Uint8Array(256).map((_, index) => index);
  let part = INSTRUCTIONS;
  for (const byte of bytes) {
    const value = part === LOCALS ? recent.indexOf(byte) : (byte + SHIFT) & 0xff;
    if (part === LOCALS) moveToFront(recent, value);
    if (value >= BASE) text[part] += String.fromCharCode(FIRST_CHARACTER + BASE + Math.floor(value / BASE));
    text[part] += String.fromCharCode(FIRST_CHARACTER + (value % BASE));
    part = partAfter(part, byte);
  }
  return text;
}

export function decodeBinary(text: BinaryText): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(text[INSTRUCTIONS].length + text[LOCALS].length);
  const recent = new Uint8Array(256).map((_, index) => index);
  const read = [0, 0];
  let length = 0;
  for (let part = INSTRUCTIONS; read[part] < text[part].length; part = partAfter(part, bytes[length++])) {
    let value = text[part].charCodeAt(read[part]++) - FIRST_CHARACTER;
    if (value >= BASE) value = (value - BASE) * BASE + text[part].charCodeAt(read[part]++) - FIRST_CHARACTER;
    bytes[length] = part === LOCALS ? moveToFront(recent, value) : value - SHIFT;
  }
  return bytes.subarray(0, length);
}
