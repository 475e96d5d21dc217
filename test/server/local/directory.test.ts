import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { startServer } from "../running.js";
import { batch } from "./batches.js";
import { directoryWith, modelOn, startWithModel } from "./models.js";

/** Runs the server as pid 1, as a container does. */
const CONTAINER = ["unshare", "--user", "--map-root-user", "--pid", "--fork", "--kill-child"];
const hasContainers = spawnSync(CONTAINER[0], [...CONTAINER.slice(1), "true"]).status === 0;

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
    ["a newer layout", { "layout.json": '{"format":"skewstream-server","version":3}' }, "layout version 3"],
    ["someone's files", { "notes.txt": "mine", "models.mdb": "mine too" }, "is not empty"],
    ["someone's models.mdb", { "models.mdb": "mine" }, "is not empty"],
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
