import type { StartUp } from "./start-up.js";

/** The part of onnxruntime-web that is used, since the package is not among our dependencies. */
interface Runtime {
  env: { wasm: { numThreads: number } };
  Tensor: new (type: "float32", data: Float32Array, shape: number[]) => object;
  InferenceSession: { create(model: Uint8Array): Promise<Session> };
}

interface Session {
  run(inputs: { features: object }): Promise<{ probabilities: { data: Float32Array } }>;
}

export interface OnnxJob {
  /** The runtime's URL. */
  readonly runtime: string;
  readonly model: Uint8Array;
  readonly rows: number[][];
}

let session: Session;
let inputs: { features: object }[] = [];

/** Run it first, in a fresh page. The model's bytes are at hand; the runtime is fetched. */
export async function timeStartUp(job: OnnxJob): Promise<StartUp> {
  const start = performance.now();
  const runtime: Runtime = await import(job.runtime);
  const imported = performance.now();
  runtime.env.wasm.numThreads = 1;
  session = await runtime.InferenceSession.create(job.model);
  const loaded = performance.now();
  const inputOf = (row: number[]) => ({
    features: new runtime.Tensor("float32", Float32Array.from(row), [1, row.length]),
  });
  await session.run(inputOf(job.rows[0]));
  const end = performance.now();
  inputs = job.rows.map(inputOf);
  return { import: imported - start, load: loaded - imported, predict: end - loaded, total: end - start };
}

/** Each row's probability of class 1. */
export async function scores(): Promise<number[]> {
  const found: number[] = [];
  for (const input of inputs) found.push((await session.run(input)).probabilities.data[1]);
  return found;
}

/** Rows a second, one a call. Mirrors rates.ts. */
export async function timePrediction(milliseconds: number): Promise<number> {
  const start = performance.now();
  let passes = 0;
  let elapsed = 0;
  for (; elapsed < milliseconds; elapsed = performance.now() - start) {
    for (const input of inputs) await session.run(input);
    passes++;
  }
  return (1000 * passes * inputs.length) / elapsed;
}
