import { readFileSync, writeFileSync } from "node:fs";
import { encodeBinary } from "../src/wasm/binary-text.js";

// Inlined, so that users need no bundler set-up and no asynchronous start.
const text = JSON.stringify(encodeBinary(readFileSync("build/kernels.wasm")));
writeFileSync("src/wasm/binary.generated.ts", `export const binaryText: readonly [string, string] = ${text};\n`);
