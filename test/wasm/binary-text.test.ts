import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { decodeBinary, encodeBinary } from "../../src/wasm/binary-text.js";
import instructions from "../../src/wasm/instructions.generated.json";
import locals from "../../src/wasm/locals.generated.json";

test("the inlined text is the compiled module", () => {
  const compiled = readFileSync(new URL("../../build/kernels.wasm", import.meta.url));
  expect(Buffer.compare(decodeBinary([instructions, locals]), compiled)).toBe(0);
});

test("any bytes come back, from printable ASCII", () => {
  const byte = fc.oneof(fc.integer({ min: 0, max: 0xff }), fc.integer({ min: 0x20, max: 0x22 }));
  fc.assert(
    fc.property(fc.array(byte), (values) => {
      const text = encodeBinary(Uint8Array.from(values));
      expect(text.join("")).toMatch(/^[(-~]*$/);
      expect([...decodeBinary(text)]).toEqual(values);
    }),
    { examples: [[[]], [[0x20]], [Array.from({ length: 256 }, (_, value) => value)]] },
  );
});
