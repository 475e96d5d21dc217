import fc from "fast-check";
import { expect, test } from "vitest";
import { between, forAll } from "./property.js";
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

test("hashTokens matches its twin and keeps to its stated bound", () => {
  forAll({ ...shape, withPieces: fc.boolean() }, ({ text, salt, withPieces }, { stage, wasm }) => {
    const bytes = new TextEncoder().encode(text);
    const most = Math.floor((3 * (bytes.length + 1)) / 2);
    const keys = stage.output(Int32Array, most);
    const bounds = stage.output(Int32Array, bytes.length + 1);
    const count = wasm.hashTokens(stage.put(bytes), bytes.length, salt, withPieces, bounds.pointer, keys.pointer);
    expect(count).toBeLessThanOrEqual(most);
    expect([...keys.read(count)]).toEqual(twin.hashTokens(text, salt, withPieces));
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
