import { join } from "node:path";
import { expect, vi } from "vitest";
import { Classifier } from "../../../src/index.js";
import { Store } from "../../../src/server/engine/store.js";
import { type Running, type StartOptions, startServer } from "../running.js";
import { PROBE } from "./batches.js";

export const LINEAR = { learner: "linear", weights: 1024 };

export function modelOn({ request }: Running, name = "m") {
  const path = `/v1/models/${name}`;
  return {
    create: (options: object = LINEAR) => request("PUT", path, options),
    remove: () => request("DELETE", path),
    get: () => request("GET", path),
    status: async () => (await request("GET", path)).body,
    predict: (body: object) => request("POST", `${path}/predict`, body),
    learn: (body: object) => request("POST", `${path}/learn`, body),
    feedback: (ids: unknown[], labels: unknown[]) => request("POST", `${path}/feedback`, { ids, labels }),
    install: (model: Classifier) => request("PUT", `${path}/snapshot`, model.save()),
    load: async () => Classifier.load((await request("GET", `${path}/snapshot`)).body),
  };
}

export type Model = ReturnType<typeof modelOn>;

export async function startWithModel(options: object = LINEAR, start: StartOptions = {}) {
  const server = await startServer(start);
  const model = modelOn(server);
  expect((await model.create(options)).status).toBe(201);
  return { server, model };
}

export async function restart(stopped: Running, signal: NodeJS.Signals = "SIGKILL") {
  await stopped.stop(signal);
  const server = await startServer({ dir: stopped.dir });
  return { server, model: modelOn(server) };
}

/** It predicts nothing on the server, where served rows would reweight the model. */
export async function expectSameModel(model: Model, expected: Classifier) {
  const actual = await model.load();
  expect(actual.status().counts).toEqual(expected.status().counts);
  expect(actual.predictMany(PROBE)).toEqual(expected.predictMany(PROBE));
}

export function eventually(check: () => Promise<void>) {
  return vi.waitFor(check, { timeout: 30_000, interval: 25 });
}

export async function withStore<Result>(dir: string, use: (store: Store) => Result) {
  const store = new Store(join(dir, "models.mdb"));
  try {
    return await use(store);
  } finally {
    await store.close();
  }
}

export function loggedRows(store: Store, uid: number) {
  return [...store.entriesAfter(uid, -1)].reduce((total, { rowCount }) => total + rowCount, 0);
}
