import { readFileSync, writeFileSync } from "node:fs";
import { encodeBinary } from "../src/wasm/binary-text.js";

// Inlined, so that users need no bundler set-up and no asynchronous start.
const [instructions, locals] = encodeBinary(readFileSync("build/kernels.wasm"));
writeFileSync("src/wasm/instructions.generated.json", JSON.stringify(instructions));
writeFileSync("src/wasm/locals.generated.json", JSON.stringify(locals));
writeFileSync("src/wasm/history.generated.json", JSON.stringify(encodeBinary(readFileSync("build/history.wasm"))));
