import { beforeAll, expect, test } from "vitest";
import { type Running, startServer } from "../running.js";
import { firstBatches, PROBE, trainedOn } from "./batches.js";
import { createdOn, expectSameModel, LINEAR, modelOn, restart, withStore } from "./models.js";

// The tests mend one server's models in turn.
const NAMES = ["restored", "replaced", "deleted", "pages", "log", "sound"];
const uidOf = (name: string) => NAMES.indexOf(name) + 1;
const [learned, waiting, later] = firstBatches(3, 30);
let server: Running;

beforeAll(async () => {
  const first = await startServer();
  for (const name of NAMES) {
    const model = await createdOn(first, name);
    await model.learn(learned);
    await model.predict({ rows: waiting.rows, ids: waiting.ids });
    await model.keep();
  }
  await first.stop();
  await withStore(first.dir, async (store) => {
    const save = Buffer.from(store.save(uidOf("restored")));
    save[save.length >> 1] ^= 1;
    await store.saves.put(uidOf("restored"), save);
    await store.saves.put(uidOf("replaced"), save.subarray(0, 100));
    await store.saves.remove(uidOf("deleted"));
    await store.root.openDB("pages", {}).remove([uidOf("pages"), "waiting", 0]);
    await store.log.put([uidOf("log"), store.logEnd(uidOf("log")) + 1], Buffer.from("12345678{"));
  });
  ({ server } = await restart(first));
});

test("a damaged snapshot disables that model alone, with the reason", async () => {
  expect((await server.request("GET", "/healthz")).status).toBe(503);
  expect((await server.request("GET", "/v1/models")).body.models).toEqual([...NAMES].sort());
  expect((await server.request("GET", "/metrics")).body).toContain('skewstream_remembered_rows{model="sound"} 30');
  const model = modelOn(server, "restored");
  const reason = /model restored cannot be loaded \(.*checksum does not match\); restore a version or replace it/;
  const asked = [model.get(), model.predict({ rows: PROBE }), model.learn(later), model.keep(), model.create()];
  for (const { status, body } of await Promise.all(asked)) {
    expect([status, body.error.message]).toEqual([503, expect.stringMatching(reason)]);
  }
  expect(server.logs.join("\n")).toMatch(reason);
  expect((await modelOn(server, "sound").learn(later)).status).toBe(200);
});

test.for(["restored", "replaced"])("a damaged model that is %s keeps its waiting rows and its ids", async (name) => {
  const model = modelOn(server, name);
  const { version } = (await model.versions()).at(-1);
  const reply = await (name === "restored" ? model.restore(version) : model.install(trainedOn(LINEAR, [learned])));
  expect([reply.status, reply.body]).toMatchObject([200, { learned: 30, remembered: 30 }]);
  expect((await model.learn(learned)).body.duplicates).toEqual(learned.ids);
  expect((await model.feedback(waiting.ids, waiting.labels)).body.accepted).toBe(30);
  const { predictions } = (await model.predict({ rows: PROBE, dryRun: true })).body;
  expect(predictions).toHaveLength(PROBE.length);
  await expectSameModel(model, trainedOn(LINEAR, [learned, waiting]));
});

test("a damaged model can be deleted and created again", async () => {
  const model = modelOn(server, "deleted");
  expect((await model.remove()).status).toBe(204);
  expect((await model.create()).status).toBe(201);
  expect((await model.learn(learned)).body.accepted).toBe(30);
});

test("a lost page of waiting rows is named, and a restore goes on with the learned ids", async () => {
  const model = modelOn(server, "pages");
  expect((await model.get()).body.error.message).toContain("page 0 of its waiting ids is missing");
  expect((await model.restore((await model.versions()).at(-1).version)).body).toMatchObject({ remembered: 0 });
  expect((await model.learn(learned)).body.duplicates).toEqual(learned.ids);
  expect((await model.learn(later)).body.accepted).toBe(30);
});

test("a model whose log cannot be learned says so, still predicts, and can be replaced", async () => {
  const model = modelOn(server, "log");
  expect((await server.request("GET", "/healthz")).status).toBe(503);
  expect((await model.get()).body.error.message).toContain("has stopped learning");
  expect((await model.learn(later)).status).toBe(503);
  expect((await model.predict({ rows: PROBE })).status).toBe(200);

  expect((await model.install(trainedOn(LINEAR, [learned]))).status).toBe(200);
  expect((await model.learn(later)).status).toBe(200);
  expect((await server.request("GET", "/metrics")).body).toContain('skewstream_learning_lag_rows{model="log"} 0');
});

test("once all are mended the server is healthy, after a kill too", async () => {
  expect((await server.request("GET", "/healthz")).status).toBe(200);
  ({ server } = await restart(server));
  expect((await server.request("GET", "/healthz")).status).toBe(200);
  await expectSameModel(modelOn(server, "restored"), trainedOn(LINEAR, [learned, waiting]));
  for (const name of ["pages", "log"])
    await expectSameModel(modelOn(server, name), trainedOn(LINEAR, [learned, later]));
});
