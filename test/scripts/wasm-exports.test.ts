import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { renameExports } from "../../scripts/wasm-exports.js";

const compiled = readFileSync(new URL("../../build/kernels.wasm", import.meta.url));
const exportsOf = (binary) => WebAssembly.Module.exports(new WebAssembly.Module(binary));

test("changes the exports' names and nothing else", () => {
  const renamed = renameExports(compiled, (name) => `new ${name}`);
  expect(exportsOf(renamed)).toEqual(exportsOf(compiled).map(({ name, kind }) => ({ name: `new ${name}`, kind })));
  expect(
    Buffer.compare(
      renameExports(renamed, (name) => name.slice(4)),
      compiled,
    ),
  ).toBe(0);
});
