import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { newDirectory, startServer } from "../running.js";
import { batch } from "./batches.js";
import { loggedRows, modelOn, startWithModel, withStore } from "./models.js";

/** Runs the server as pid 1, as a container does. */
const CONTAINER = ["unshare", "--user", "--map-root-user", "--pid", "--fork", "--kill-child"];
const hasContainers = spawnSync(CONTAINER[0], [...CONTAINER.slice(1), "true"]).status === 0;

function directoryWith(files: Record<string, string | Uint8Array>) {
  const dir = newDirectory();
  for (const [name, contents] of Object.entries(files)) writeFileSync(join(dir, name), contents);
  return dir;
}

describe.concurrent("the lock", () => {
  test.for([
    { where: "on one machine", wrapper: [] },
    { where: "each as pid 1", wrapper: CONTAINER },
  ])("keeps out a second server, but not one after kill -9, $where", async ({ wrapper }, { skip }) => {
    skip(wrapper.length > 0 && !hasContainers);
    const { server, model } = await startWithModel(undefined, { wrapper });
    const { dir, child } = server;
    await expect(startServer({ dir, wrapper })).rejects.toThrow("another server is using the directory");
    expect((await model.learn(batch(0, 10))).status).toBe(200);
    child.kill("SIGKILL");
    await server.exited;
    expect((await modelOn(await startServer({ dir, wrapper })).status()).learned).toBe(10);
  });

  test.for([
    ["a newer layout", { "layout.json": '{"format":"skewstream-server","version":2}' }, "layout version 2"],
    ["someone's files", { "notes.txt": "mine", "models.mdb": "mine too" }, "is not empty"],
    ["someone's layout.json", { "layout.json": '{"version":1}' }, "is not empty"],
    ["a damaged layout.json", { "layout.json": "{" }, "layout.json cannot be read"],
  ])("is not taken on a directory with %s, which stays as it was", async ([, files, message]) => {
    const dir = directoryWith(files);
    await expect(startServer({ dir })).rejects.toThrow(message);
    const found = readdirSync(dir).map((name) => [name, readFileSync(join(dir, name), "utf8")]);
    expect(Object.fromEntries(found)).toEqual(files);
  });

  test("is taken on a new volume", async () => {
    const dir = directoryWith({ ".keep": "" });
    mkdirSync(join(dir, "lost+found"));
    expect((await modelOn(await startServer({ dir })).create()).status).toBe(201);
  });
});

test("a directory of version 1 opens whole", async () => {
  const fixture = (name: string) => readFileSync(new URL(`fixtures/version-1/${name}`, import.meta.url));
  const dir = directoryWith({
    "layout.json": fixture("layout.json"),
    "models.mdb": gunzipSync(fixture("models.mdb.gz")),
  });
  expect(await withStore(dir, (store) => loggedRows(store, 1))).toBe(60);

  const server = await startServer({ dir });
  const model = modelOn(server, "payments");
  expect((await server.request("GET", "/v1/models")).body.models).toEqual(["payments"]);
  expect(await model.status()).toMatchObject({
    learner: "linear",
    learned: 160,
    remembered: 20,
    feedback: { maxRows: 500, maxAgeSeconds: 1e10, defaultLabel: "fine" },
  });
  const { predictions } = (await model.predict({ rows: [{ amount: 155 }, { amount: 5 }] })).body;
  expect(predictions[0].probabilities.fraud).toBeGreaterThan(predictions[1].probabilities.fraud);
  expect((await model.feedback(["0-0", "1-0", "2-0", "3-0", "3-19", "4-0"], Array(6).fill("fine"))).body).toEqual({
    accepted: 2,
    duplicates: ["0-0", "1-0", "2-0"],
    unknown: ["4-0"],
  });
  expect(await model.status()).toMatchObject({ learned: 162, remembered: 18 });
});
