import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, vi } from "vitest";
import { Classifier } from "../../../src/index.js";
import { Store } from "../../../src/server/local/store.js";
import { readRequest } from "../../../src/server/local/unread.js";
import { newDirectory, type Running, type StartOptions, startServer } from "../running.js";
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
    correct: (ids: unknown[], labels: unknown[]) => request("POST", `${path}/feedback`, { ids, labels, correct: true }),
    install: (model: { save(): Uint8Array }) => request("PUT", `${path}/snapshot`, model.save()),
    snapshot: async () => (await request("GET", `${path}/snapshot`)).body,
    versions: async () => (await request("GET", `${path}/versions`)).body.versions,
    keep: () => request("POST", `${path}/versions`),
    restore: (version: number) => request("POST", `${path}/versions/${version}/restore`),
    load: async () => Classifier.load((await request("GET", `${path}/snapshot`)).body),
  };
}

export type Model = ReturnType<typeof modelOn>;

export async function createdOn(server: Running, name: string, options: object = LINEAR) {
  const model = modelOn(server, name);
  expect((await model.create(options)).status).toBe(201);
  return model;
}

export async function startWithModel(options: object = LINEAR, start: StartOptions = {}) {
  const server = await startServer(start);
  return { server, model: await createdOn(server, "m", options) };
}

export async function restart(stopped: Running, signal: NodeJS.Signals = "SIGKILL", flags: string[] = []) {
  await stopped.stop(signal);
  const server = await startServer({ dir: stopped.dir, flags });
  return { server, model: modelOn(server) };
}

/** It predicts nothing on the server, where served rows would reweight the model. */
export async function expectSameModel(model: Model, expected: Classifier) {
  const actual = await model.load();
  expect(actual.status().counts).toEqual(expected.status().counts);
  expect(actual.predictMany(PROBE)).toEqual(expected.predictMany(PROBE));
}

export function directoryWith(files: Record<string, string | Uint8Array>) {
  const dir = newDirectory();
  for (const [name, contents] of Object.entries(files)) writeFileSync(join(dir, name), contents);
  return dir;
}

export function eventually(check: () => Promise<void>) {
  return vi.waitFor(check, { timeout: 30_000, interval: 25 });
}

export async function withStore<Result>(dir: string, use: (store: Store) => Result) {
  const store = new Store(join(dir, "models.mdb"));
  try {
    return await use(store);
  } finally {
    await store.root.close();
  }
}

/** The labels that a restart would have to learn again. */
export function loggedLabels(store: Store, uid: number) {
  store.refresh();
  const commands = [...store.log.getKeys({ start: [uid], end: [uid + 1] })]
    .map((key) => store.entry(uid, key[1]).command)
    .map((command) => (command.type === "unread" ? readRequest(command) : command));
  return commands.reduce((total, command) => total + ("labels" in command ? command.labels.length : 0), 0);
}

/** The size of the model's waiting, labelled and settled ids on disk. */
export function pageBytes(store: Store, uid: number) {
  const pages = store.root.openDB("pages", { encoding: "binary" }).getRange({ start: [uid], end: [uid + 1] });
  return [...pages].reduce((total, { value }) => total + value.length, 0);
}
