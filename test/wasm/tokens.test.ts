import fc from "fast-check";
import { expect, test } from "vitest";
import { between, forAll, type Trial } from "./property.js";
import * as twin from "./twins/tokens.js";

// The characters on either side of each range that makes a token, and some of several bytes.
const unit = fc.constantFrom(..."azAZ09$ #%/:@[`{\0\x7féЖ語🙂", "Internationalisation", "0123456789");
const shape = { text: fc.string({ unit, maxLength: 70, size: "max" }), salt: fc.integer() };

test("hashText matches its twin, whatever follows the text", () => {
  forAll(shape, ({ text, salt }, { stage, wasm }) => {
    const bytes = new TextEncoder().encode(text);
    expect(wasm.hashText(stage.put(bytes), bytes.length, salt)).toBe(twin.hashText(text, salt));
  });
});

interface Reading {
  salt: number;
  mostPieces: number;
  asFormat1?: boolean;
  disguises?: number;
  /** Given to every byte. */
  spelling?: number;
}

/** Also checks that the kernel keeps to its stated bound, in what it returns and in what it writes. */
function keysOf(text: string, reading: Reading, { stage, wasm }: Trial): number[] {
  const { salt, mostPieces, asFormat1 = false, disguises = 0, spelling } = reading;
  const bytes = new TextEncoder().encode(text);
  const pointer = stage.put(bytes);
  const spellings = spelling === undefined ? 0 : stage.put(new Uint16Array(bytes.length).fill(spelling));
  const bounds = stage.output(Int32Array, bytes.length + 1).pointer;
  const tokens = wasm.findTokens(pointer, bytes.length, bounds);
  const most = 5 * tokens + mostPieces + 10;
  const keys = stage.output(Int32Array, most + 1);
  const junk = keys.view[most];
  const count = wasm.hashTokens(
    pointer,
    spellings,
    bounds,
    tokens,
    salt,
    asFormat1,
    disguises,
    mostPieces,
    stage.output(Uint8Array, 2 * bytes.length + 32).pointer,
    keys.pointer,
  );
  expect(count).toBeLessThanOrEqual(most);
  expect(keys.view[most]).toBe(junk);
  return [...keys.read(count)];
}

const isPiece = (key: number): boolean => (key & 3) === 3;
const words = fc.array(fc.stringMatching(/^[a-z]{3,9}$/), { minLength: 2, maxLength: 8 });

test("hashTokens matches its twin for format 1", () => {
  forAll({ ...shape, mostPieces: between(0, 1) }, ({ text, ...reading }, trial) => {
    const expected = twin.hashTokensAsFormat1(text, reading.salt, reading.mostPieces > 0);
    expect(keysOf(text, { ...reading, asFormat1: true }, trial)).toEqual(expected);
  });
});

test("hashTokens keeps to its bound on text dense with hosts, numbers and spaced letters", () => {
  const dense = fc.constantFrom("1.aa ", "1.1.1.1/", "a.", "b-", "c ", "$", "@", "語 ", "Ж ", "prize");
  const text = fc.oneof(shape.text, fc.string({ unit: dense, maxLength: 70, size: "max" }));
  const reading = { salt: shape.salt, mostPieces: between(0, 30), disguises: between(0, 15), spelling: between(0, 1) };
  forAll({ text, ...reading }, ({ text, ...reading }, trial) => {
    const keys = keysOf(text, reading, trial);
    expect(keys.filter((key) => key >= 0 || (key & 2) === 0)).toEqual([]);
    expect(keysOf(text, { ...reading, mostPieces: 0 }, trial)).toEqual(keys.filter((key) => !isPiece(key)));
  });
});

test("spaced letters give the keys of their words, and two for the disguise", () => {
  const gaps = fc.constantFrom([" ", "  "], [".", " "], ["-", " "]);
  forAll({ words, gaps, salt: shape.salt }, ({ words, gaps: [inner, outer], salt }, trial) => {
    const reading = { salt, mostPieces: 400 };
    const plain = keysOf(words.join(" "), reading, trial);
    const spaced = keysOf(words.map((word) => [...word].join(inner)).join(outer), reading, trial);
    expect(spaced).toEqual(expect.arrayContaining(plain));
    expect(spaced.filter((key) => !plain.includes(key))).toHaveLength(2);
  });
});

test("doubled letters and digits for letters leave the pieces as they were", () => {
  forAll({ words, salt: shape.salt }, ({ words, salt }, trial) => {
    const piecesOf = (text: string) => keysOf(`see ${text}`, { salt, mostPieces: 400 }, trial).filter(isPiece);
    const text = `the ${words.join(" ")}`;
    expect(piecesOf(text)).not.toEqual([]);
    expect(piecesOf(text.replace(/[aeiou]/g, "$&$&"))).toEqual(piecesOf(text));
    expect(piecesOf(text.replace(/\Bo/g, "0").replace(/\Bs/g, "5"))).toEqual(piecesOf(text));
  });
});

test("dropRepeats matches its twin, in a crowded table", () => {
  forAll({ count: between(0, 63), kinds: fc.constantFrom(3, 90, 1e6) }, ({ count, kinds }, { inputs, stage, wasm }) => {
    const given = inputs.ints(count, kinds).map((key) => key | 0x80000000);
    const keys = stage.copy(given);
    const kept = wasm.dropRepeats(keys.pointer, count, stage.output(Int32Array, 64).pointer, 63);
    expect([...keys.read(kept)]).toEqual(twin.dropRepeats(given));
  });
});
