// A sparse feature's key is a 32-bit hash whose two low bits give its kind: 0 for a sparse column, others for
// categories, words and their pieces. Bit 31 is set, so no key is 0. assembly/keys.ts has the same layout.

import { scramble } from "../math/scramble.js";

/** What a key may be, as a signed integer. */
export const KEYS = [-(2 ** 31), -1] as const;

/** Sets one field's features apart from another's. */
export function saltOf(name: string): number {
  let hash = name.length;
  for (let index = 0; index < name.length; index++) hash = scramble(hash + name.charCodeAt(index) + 1);
  return hash;
}

export function columnKey(salt: number, index: number): number {
  return (scramble(salt ^ scramble(index + 1)) & ~3) | 0x80000000;
}

/** Whether the key stands for a whole string. */
export function isCategory(key: number): boolean {
  return (key & 3) === 1;
}

/** Whether the key stands for a word or a piece of one. */
export function isOfText(key: number): boolean {
  return (key & 2) !== 0;
}
