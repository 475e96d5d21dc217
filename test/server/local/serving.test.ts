import { beforeAll, expect, test } from "vitest";
import { rawRequest } from "../http/raw-request.js";
import { type Running, startServer } from "../running.js";
import { batch, firstBatches, trainedOn } from "./batches.js";
import {
  createdOn,
  eventually,
  expectSameModel,
  LINEAR,
  pageBytes,
  restart,
  startWithModel,
  withStore,
} from "./models.js";

const BAYES = { learner: "naive-bayes" };
let shared: Running;

beforeAll(async () => {
  shared = await startServer();
});

function ofClasses(prefix: string, count: number) {
  const labels = Array.from({ length: count }, (_, at) => `${prefix}${at}`);
  return { rows: labels.map((_, at) => ({ at })), labels, ids: labels };
}

test("a batch with a bad row changes nothing", async () => {
  const model = await createdOn(shared, "bad-row", { ...LINEAR, fields: { amount: "number" } });
  const good = batch(0, 600);
  const rows = [...good.rows.slice(0, -1), { amount: "much" }];
  for (const reply of [await model.learn({ ...good, rows }), await model.predict({ rows, ids: good.ids })]) {
    expect([reply.status, reply.body.error]).toMatchObject([400, { row: 599, field: "amount" }]);
  }
  expect(await model.status()).toMatchObject({ learned: 0, remembered: 0, classes: [] });
  expect((await model.learn(good)).body.accepted).toBe(600);
});

test("of batches that together pass the limit of classes, only those that fit are acknowledged", async () => {
  const model = await createdOn(shared, "classes", BAYES);
  const replies = await Promise.all(["a", "b", "c"].map((prefix) => model.learn(ofClasses(prefix, 400))));
  expect(replies.map(({ status }) => status).sort()).toEqual([200, 200, 400]);
  expect((await model.learn(ofClasses("d", 200))).status).toBe(200);
  expect((await model.status()).learned).toBe(1000);
});

test("labels that were not learned use up no classes", async () => {
  const model = await createdOn(shared, "unused", BAYES);
  const { ids, labels } = ofClasses("a", 1000);
  expect((await model.feedback(ids, labels)).body.unknown).toHaveLength(1000);
  expect((await model.learn({ ...ofClasses("b", 1000), ids: Array(1000).fill("same") })).body.accepted).toBe(1);
  expect((await model.learn(ofClasses("c", 999))).body.accepted).toBe(999);
});

test("the default label always has a class", async () => {
  const model = await createdOn(shared, "default", {
    ...BAYES,
    feedback: { maxAgeSeconds: 0.01, defaultLabel: "fine" },
  });
  expect((await model.learn(ofClasses("a", 1000))).body.error.row).toBe(999);
  expect((await model.install(trainedOn(BAYES, [ofClasses("a", 1000)]))).status).toBe(400);
  await model.learn(ofClasses("a", 999));
  await model.predict({ rows: [{ at: 1 }], ids: ["late"] });
  await eventually(async () => expect((await model.status()).counts.fine).toBe(1));
});

test("feedback is not acknowledged for a row that an installed model refuses", async () => {
  const model = await createdOn(shared, "kinds", LINEAR);
  await model.predict({ rows: [{ amount: "much" }, { amount: 5 }], ids: ["text", "number"] });
  await model.install(trainedOn({ ...LINEAR, fields: { amount: "number" } }, []));
  const { body } = await model.feedback(["text", "number"], ["fraud", "fine"]);
  expect(body).toEqual({ accepted: 1, duplicates: [], unknown: ["text"] });
  expect(await model.status()).toMatchObject({ learned: 1, remembered: 0 });
});

test("creating again is no conflict, whatever the order of the keys", async () => {
  const model = await createdOn(shared, "again", { fields: { a: "number", b: "text" } });
  expect((await model.create({ fields: { b: "text", a: "number" } })).status).toBe(200);
  expect((await model.create({ fields: { a: "text", b: "text" } })).status).toBe(409);
});

test("served rows feed drift detection", async () => {
  const model = await createdOn(shared, "drift", { ...LINEAR, chunkSize: 200 });
  await model.learn(batch(0, 1000));
  expect((await model.status()).drift.events).toBe(0);
  let number = 1;
  await eventually(async () => {
    await model.predict({ rows: batch(number++, 200).rows.map((row) => ({ ...row, amount: row.amount + 500 })) });
    expect((await model.status()).drift.last).toMatchObject({ source: "unlabelled", fields: ["amount"] });
  });
});

test("lowering maxRows drops the oldest rows at once, from the disk too", async () => {
  const model = await createdOn(shared, "lowered");
  const { rows, ids, labels } = batch(0, 2000);
  await model.predict({ rows, ids });
  await model.keep();
  const stored = () => withStore(shared.dir, (store) => pageBytes(store, [...store.names.getKeys()].at(-1)));
  const before = await stored();
  expect((await model.create({ feedback: { maxRows: 10 } })).body.remembered).toBe(10);
  expect(await stored()).toBeLessThan(before / 4);
  expect((await model.feedback(ids, labels)).body).toMatchObject({ accepted: 10, unknown: ids.slice(0, -10) });
});

test("a long batch, which the learning thread parses, is taken and refused as a short one is", async () => {
  const model = await createdOn(shared, "long");
  const [first, long] = firstBatches(2, 1_000);
  await model.learn(first);
  const withLast = (key, item) => ({ ...long, [key]: long[key].with(-1, item) });
  const asSent = (text) => rawRequest(shared.url, "POST", "/v1/models/long/learn", text);
  for (const [body, status, message] of [
    [withLast("rows", { amount: "INFINITE" }), 400, /^row 999: field "amount" is Infinity/],
    [withLast("labels", null), 400, /^labels\[999\] must be/],
    [withLast("ids", 1.5), 400, /^ids\[999\] must be/],
    [{ ...long, weights: [1] }, 400, /of one length/],
    [{ ...long, type: "keep" }, 400, /unknown key "type"/],
    [{ ...long, labels: "BROKEN" }, 400, /cannot be read as JSON/],
    [batch(2, 10_001), 413, /limit of 10000/],
  ]) {
    const text = JSON.stringify(body).replace('"INFINITE"', "1e999").replace('"BROKEN"', "[");
    expect(await asSent(text)).toMatchObject({ status, body: { error: { message: expect.stringMatching(message) } } });
  }
  expect((await model.learn(long)).body).toEqual({ accepted: 1_000, duplicates: [] });
  expect((await model.learn(first)).body).toEqual({ accepted: 0, duplicates: first.ids });
  await expectSameModel(model, trainedOn(LINEAR, [first, long]));
});

test("a model that is deleted under load and created again starts empty, and the old one's records go", async () => {
  const { server, model } = await startWithModel();
  const [learned, remembered] = firstBatches(2, 500);
  await model.learn(learned);
  await model.predict({ rows: remembered.rows, ids: remembered.ids });
  const inFlight = [2, 3, 4].map((number) => model.learn(batch(number, 500)));
  expect((await model.remove()).status).toBe(204);
  for (const { status } of await Promise.all(inFlight)) expect([200, 404]).toContain(status);
  expect((await model.create()).body).toMatchObject({ learned: 0, remembered: 0 });
  expect((await model.learn(learned)).body.accepted).toBe(500);

  const after = (await restart(server)).model;
  await expectSameModel(after, trainedOn(LINEAR, [learned]));
  expect((await after.feedback([remembered.ids[0]], ["fine"])).body.unknown).toHaveLength(1);
  await withStore(server.dir, (store) => {
    for (const table of [store.names, store.checkpoints, store.saves]) expect([...table.getKeys()]).toEqual([2]);
    for (const table of [store.log, store.versions]) expect(table.getCount({ end: [2] })).toBe(0);
    expect(pageBytes(store, 1)).toBe(0);
  });
});

test("an installed model gets exactly the labels that come after it, with or without a restart", async () => {
  const { server, model } = await startWithModel(BAYES);
  const sent = [];
  let installing: ReturnType<typeof model.install>;
  let installedAt = Number.POSITIVE_INFINITY;
  while (sent.length < installedAt + 3) {
    if (sent.length === 3) {
      installing ??= model.install(trainedOn(LINEAR, [batch(500, 70)])).finally(() => {
        installedAt = sent.length;
      });
    }
    const next = batch(sent.length, 200);
    expect((await model.learn(next)).status).toBe(200);
    sent.push(next);
  }
  expect((await installing).status).toBe(200);

  const since = ((await model.status()).learned - 70) / 200;
  // The one that was in flight as the install was answered may be on either side.
  expect(since).toBeGreaterThanOrEqual(2);
  expect(since).toBeLessThanOrEqual(sent.length - 3);
  const expected = trainedOn(LINEAR, [batch(500, 70), ...sent.slice(-since)]);
  await expectSameModel(model, expected);
  await expectSameModel((await restart(server)).model, expected);
});
