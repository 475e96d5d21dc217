import type { BinaryText } from "../../wasm/binary-text.js";
import text from "../../wasm/history.generated.json";
import { instantiate, kernels } from "../../wasm/instance.js";
import type { Pointer } from "../../wasm/kernels.js";

/** The exports of assembly/history/index.ts, where each is described. */
// biome-ignore format: a signature a line or two reads as a table
type HistoryKernels = {
  runHistory(table: Pointer, commands: Pointer, commandCount: number, rates: Pointer, plan: Pointer, codeCount: number,
    codeStride: number, codes: Pointer, workspace: Pointer): number;
  indexEntities(table: Pointer, inOrder: boolean): void;
  splitPairs(pairs: Pointer, bucketCount: number): void;
};

let instance: HistoryKernels | undefined;

/** Made on first use, over the core's memory. */
export function historyKernels(): HistoryKernels {
  instance ??= instantiate("history.wasm", text as unknown as BinaryText, {
    env: { memory: kernels().memory },
  }) as HistoryKernels;
  return instance;
}
