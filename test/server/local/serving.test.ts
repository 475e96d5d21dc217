import { beforeAll, expect, test } from "vitest";
import { type Running, startServer } from "../running.js";
import { batch, firstBatches, PROBE, trainedOn } from "./batches.js";
import { eventually, expectSameModel, LINEAR, modelOn, restart, startWithModel, withStore } from "./models.js";

const BAYES = { learner: "naive-bayes" };
let shared: Running;

beforeAll(async () => {
  shared = await startServer();
});

async function created(name: string, options: object) {
  const model = modelOn(shared, name);
  expect((await model.create(options)).status).toBe(201);
  return model;
}

function ofClasses(prefix: string, count: number) {
  const labels = Array.from({ length: count }, (_, at) => `${prefix}${at}`);
  return { rows: labels.map((_, at) => ({ at })), labels, ids: labels };
}

test("a batch with a bad row changes nothing", async () => {
  const model = await created("bad-row", { ...LINEAR, fields: { amount: "number" } });
  const good = batch(0, 600);
  const rows = [...good.rows.slice(0, -1), { amount: "much" }];
  for (const reply of [await model.learn({ ...good, rows }), await model.predict({ rows, ids: good.ids })]) {
    expect([reply.status, reply.body.error]).toMatchObject([400, { row: 599, field: "amount" }]);
  }
  expect(await model.status()).toMatchObject({ learned: 0, remembered: 0, classes: [] });
  expect((await model.learn(good)).body.accepted).toBe(600);
});

test("of batches that together pass the limit of classes, only those that fit are acknowledged", async () => {
  const model = await created("classes", BAYES);
  const replies = await Promise.all(["a", "b", "c"].map((prefix) => model.learn(ofClasses(prefix, 400))));
  expect(replies.map(({ status }) => status).sort()).toEqual([200, 200, 400]);
  expect((await model.learn(ofClasses("d", 200))).status).toBe(200);
  expect((await model.status()).learned).toBe(1000);
});

test("labels that were not learned use up no classes", async () => {
  const model = await created("unused", BAYES);
  const { ids, labels } = ofClasses("a", 1000);
  expect((await model.feedback(ids, labels)).body.unknown).toHaveLength(1000);
  expect((await model.learn({ ...ofClasses("b", 1000), ids: Array(1000).fill("same") })).body.accepted).toBe(1);
  expect((await model.learn(ofClasses("c", 999))).body.accepted).toBe(999);
});

test("the default label always has a class", async () => {
  const model = await created("default", { ...BAYES, feedback: { maxAgeSeconds: 0.01, defaultLabel: "fine" } });
  expect((await model.learn(ofClasses("a", 1000))).body.error.row).toBe(999);
  expect((await model.install(trainedOn(BAYES, [ofClasses("a", 1000)]))).status).toBe(400);
  await model.learn(ofClasses("a", 999));
  await model.predict({ rows: [{ at: 1 }], ids: ["late"] });
  await eventually(async () => expect((await model.status()).counts.fine).toBe(1));
});

test("feedback is not acknowledged for a row that an installed model refuses", async () => {
  const model = await created("kinds", LINEAR);
  await model.predict({ rows: [{ amount: "much" }, { amount: 5 }], ids: ["text", "number"] });
  await model.install(trainedOn({ ...LINEAR, fields: { amount: "number" } }, []));
  const { body } = await model.feedback(["text", "number"], ["fraud", "fine"]);
  expect(body).toEqual({ accepted: 1, duplicates: [], unknown: ["text"] });
  expect(await model.status()).toMatchObject({ learned: 1, remembered: 0 });
});

test("creating again is no conflict, whatever the order of the keys", async () => {
  const model = await created("again", { fields: { a: "number", b: "text" } });
  expect((await model.create({ fields: { b: "text", a: "number" } })).status).toBe(200);
  expect((await model.create({ fields: { a: "text", b: "text" } })).status).toBe(409);
});

test("served rows feed drift detection", async () => {
  const model = await created("drift", { ...LINEAR, chunkSize: 200 });
  await model.learn(batch(0, 1000));
  expect((await model.status()).drift.events).toBe(0);
  let number = 1;
  await eventually(async () => {
    await model.predict({ rows: batch(number++, 200).rows.map((row) => ({ ...row, amount: row.amount + 500 })) });
    expect((await model.status()).drift.last).toMatchObject({ source: "unlabelled", fields: ["amount"] });
  });
});

test("when learning falls behind, labels get 429 and predictions go on", async () => {
  // Small chunks make learning far slower than writing.
  const { server, model } = await startWithModel({ chunkSize: 20 });
  const { rows, labels } = batch(0, 10_000);
  let refused: Awaited<ReturnType<typeof model.learn>>;
  let acknowledged = 0;
  // Too few to fill the disk's queue. Each goes on by itself, since an idle server makes the first wait for learning.
  const sendUntilRefused = async () => {
    while (refused === undefined) {
      const reply = await model.learn({ rows, labels });
      if (reply.status === 200) acknowledged++;
      else refused = reply;
    }
  };
  const senders = Promise.allSettled([0, 1, 2, 3].map(sendUntilRefused));
  await eventually(async () => expect(refused?.body.error.message).toMatch(/^learning is \d+ rows behind/));
  expect([refused.status, refused.headers.get("retry-after")]).toEqual([429, "1"]);
  expect((await model.predict({ rows: PROBE })).status).toBe(200);
  await senders;
  await server.stop("SIGKILL");
  expect(await withStore(server.dir, (store) => store.record(1).logged)).toBe(acknowledged);
});

test("a model that is deleted under load and created again starts empty, and the old one's records go", async () => {
  const { server, model } = await startWithModel();
  const [learned, remembered] = firstBatches(2, 3000);
  await model.learn(learned);
  await model.predict({ rows: remembered.rows, ids: remembered.ids });
  const inFlight = [2, 3, 4].map((number) => model.learn(batch(number, 500)));
  expect((await model.remove()).status).toBe(204);
  for (const { status } of await Promise.all(inFlight)) expect([200, 404]).toContain(status);
  expect((await model.create()).body).toMatchObject({ learned: 0, remembered: 0 });
  expect((await model.learn(learned)).body.accepted).toBe(3000);

  const after = (await restart(server)).model;
  await expectSameModel(after, trainedOn(LINEAR, [learned]));
  expect((await after.feedback([remembered.ids[0]], ["fine"])).body.unknown).toHaveLength(1);
  await withStore(server.dir, async (store) => {
    await eventually(async () => expect(store.records().map(({ uid }) => uid)).toEqual([2]));
    expect([store.ids.getCount(), store.rememberedQueue.getCount()]).toEqual([3000, 0]);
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
    const { status } = await model.learn(next);
    if (status === 200) sent.push(next);
    else expect(status).toBe(503);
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
