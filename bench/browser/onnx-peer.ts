import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { CATBOOST } from "../peers/catalogue.js";
import { runProgram, withWorkspace } from "../peers/driver.js";
import { node, PEERS_FOLDER, python } from "../peers/toolchains.js";
import { SITE } from "./pages.js";

export const ONNX_RUNTIME = "onnxruntime-web@1.31.1";
/** The smallest build in the package: WASM alone, with no GPU code. The first file fetches the second. */
const RUNTIME_FILES = ["ort.wasm.bundle.min.mjs", "ort-wasm-simd-threaded.wasm"];
const TRAINER = fileURLToPath(new URL("./boosted_onnx.py", import.meta.url));
/** The stream drifts, and with even weights the peer's model would be the weaker for it. */
const HALF_LIFE_ROWS = 1_500;

/** Puts the runtime on the site, and gives its URL. */
export function installRuntime(): string {
  node.install([ONNX_RUNTIME]);
  const folder = join(PEERS_FOLDER, "node_modules", "onnxruntime-web", "dist");
  for (const file of RUNTIME_FILES) cpSync(join(folder, file), join(SITE, "onnx", file));
  return `/onnx/${RUNTIME_FILES[0]}`;
}

/** Gives the bytes of an ONNX file. The labels are 0 and 1. */
export function fitBoosted(rows: readonly number[][], labels: readonly number[]): Uint8Array {
  python.install([CATBOOST, "onnx==1.23.2"]);
  const weights = rows.map((_, row) => 0.5 ** ((rows.length - row) / HALF_LIFE_ROWS));
  return withWorkspace({ files: { "rows.json": JSON.stringify({ rows, labels, weights }) } }, ({ folder }) => {
    process.stderr.write(runProgram([...python.command(TRAINER), folder]));
    return new Uint8Array(readFileSync(join(folder, "model.onnx")));
  });
}
