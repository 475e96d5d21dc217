// These favour clarity: JavaScript has no quick 64-bit product, so they are not timed.

const MULTIPLIER = 0x9e3779b97f4a7c15n;
const CATEGORY = 1;
const WORD = 2;
const WORD_PAIR = 3;

function mix(state: bigint, input: bigint): bigint {
  const product = BigInt.asUintN(64, (state ^ input) * MULTIPLIER);
  return product ^ (product >> 32n);
}

function keyOf(hash: bigint, kind: number): number {
  return (Number(BigInt.asUintN(64, hash * MULTIPLIER) >> 32n) & ~3) | kind | 0x80000000;
}

function hashBytes(bytes: Uint8Array, salt: number): bigint {
  let hash = mix((BigInt(salt >>> 0) << 32n) | BigInt(bytes.length), 0n);
  for (let at = 0; at < bytes.length; at += 8) {
    const word = bytes.subarray(at, at + 8).reduce((sum, byte) => (sum >> 8n) | (BigInt(byte) << 56n), 0n);
    hash = mix(hash, word);
  }
  return hash;
}

export function hashText(text: string, salt: number): number {
  return keyOf(hashBytes(new TextEncoder().encode(text), salt), CATEGORY);
}

export function hashTokensAsFormat1(text: string, salt: number, withPairs: boolean): number[] {
  const lowered = text.replace(/[A-Z]/g, (letter) => letter.toLowerCase());
  const keys: number[] = [];
  let previous: bigint | undefined;
  for (const token of lowered.match(/[a-z0-9$\u0080-\uffff]+/g) ?? []) {
    const bytes = new TextEncoder().encode(token);
    const hash = hashBytes(bytes, salt);
    keys.push(keyOf(hash, WORD));
    if (/^[0-9$]/.test(token)) {
      const shape = (BigInt(salt >>> 0) << 32n) | BigInt(2 * Math.min(bytes.length, 16) + +(token[0] === "$"));
      keys.push(keyOf(mix(shape, MULTIPLIER), WORD));
    }
    if (withPairs && previous !== undefined) {
      keys.push(keyOf(mix(BigInt.asUintN(64, previous << 23n) | (previous >> 41n), hash), WORD_PAIR));
    }
    previous = hash;
  }
  return keys;
}

export function dropRepeats(keys: Iterable<number>): number[] {
  return [...new Set(keys)];
}
