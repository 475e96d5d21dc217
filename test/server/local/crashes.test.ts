import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { Random } from "../../../src/learners/parts/random.js";
import { startServer } from "../running.js";
import { batch, firstBatches, trainedOn } from "./batches.js";
import {
  eventually,
  expectSameModel,
  LINEAR,
  loggedRows,
  modelOn,
  restart,
  startWithModel,
  withStore,
} from "./models.js";

const SNAPSHOT_ROWS = 20_000;

/** Sends its batches in order, each until it is acknowledged, so that the order of learning is known. */
class Client {
  acknowledged = 0;

  constructor(
    readonly name: string,
    readonly options: object,
    readonly size: number,
    readonly byFeedback = false,
  ) {}

  async sendNext(server) {
    const model = modelOn(server, this.name);
    const { rows, labels, ids } = batch(this.acknowledged, this.size);
    if (this.byFeedback) await model.predict({ rows, ids });
    const reply = await (this.byFeedback ? model.feedback(ids, labels) : model.learn({ rows, labels, ids }));
    if (reply.status === 429 || (reply.status === 503 && server.child.killed)) return setTimeout(10);
    // A batch that was cut short is there whole, or not at all.
    expect([
      [this.size, 0],
      [0, this.size],
    ]).toContainEqual([reply.body.accepted, reply.body.duplicates?.length]);
    this.acknowledged++;
  }

  async sendUntilDown(server) {
    try {
      for (;;) await this.sendNext(server);
    } catch (error) {
      if (!(server.child.killed && error instanceof TypeError)) throw error;
    }
  }
}

test("after each kill -9 under load, every label is there once, and the model is that of an unbroken run", async () => {
  const random = new Random(6);
  const bulk = new Client("bulk", LINEAR, 1000);
  const clients = [bulk, new Client("auto", { chunkSize: 200 }, 37), new Client("late", LINEAR, 20, true)];
  let server = await startServer();
  for (const { name, options } of clients) await modelOn(server, name).create(options);

  for (let round = 0; round < 6; round++) {
    const load = Promise.all(clients.map((client) => client.sendUntilDown(server)));
    if (round % 2 === 1) {
      const due = await withStore(server.dir, (store) => store.record(1).snapshotted + SNAPSHOT_ROWS / bulk.size);
      await Promise.race([load, eventually(async () => expect(bulk.acknowledged).toBeGreaterThanOrEqual(due))]);
    }
    // A snapshot that is due starts within 50 ms. The last round is killed as it saves on its way out.
    await setTimeout(random.fraction() * (round % 2 === 1 ? 70 : 300));
    if (round === 5) {
      server.child.kill("SIGTERM");
      await setTimeout(20 * random.fraction());
    }
    server.child.kill("SIGKILL");
    await load;
    ({ server } = await restart(server));
    for (const { name, size, acknowledged } of clients) {
      const { learned } = await modelOn(server, name).status();
      expect([size * acknowledged, size * (acknowledged + 1)]).toContain(learned);
    }
  }

  for (const client of clients) {
    await client.sendNext(server);
    const expected = trainedOn(client.options, firstBatches(client.acknowledged, client.size));
    await expectSameModel(modelOn(server, client.name), expected);
  }
  expect(await withStore(server.dir, (store) => store.record(1).snapshotted)).toBeGreaterThan(0);
});

test.concurrent("snapshots cut the log while the server runs", async () => {
  const { server, model } = await startWithModel();
  const batches = firstBatches(9, 5000);
  for (const { rows, labels } of batches) expect((await model.learn({ rows, labels })).status).toBe(200);
  await withStore(server.dir, (store) =>
    eventually(async () => expect(loggedRows(store, 1)).toBeLessThan(SNAPSHOT_ROWS)),
  );
  await expectSameModel((await restart(server)).model, trainedOn(LINEAR, batches));
});

test.concurrent("SIGTERM answers what it took in, saves it, and leaves no log to replay", async () => {
  const { server, model } = await startWithModel();
  const replies = firstBatches(20, 500).map((sent) => model.learn(sent).catch(() => undefined));
  await Promise.race(replies);
  expect(await server.stop()).toBe(0);
  const acknowledged = (await Promise.all(replies)).filter((reply) => reply?.status === 200).length;
  expect(acknowledged).toBeGreaterThan(0);
  expect(await withStore(server.dir, (store) => loggedRows(store, 1))).toBe(0);
  expect((await (await restart(server)).model.status()).learned).toBe(500 * acknowledged);
});

test.concurrent("a model whose log cannot be learned says so, holds up no other, and can be replaced", async () => {
  const { server: first, model: broken } = await startWithModel();
  await broken.learn(batch(0, 50));
  await modelOn(first, "other").create();
  await first.stop();
  await withStore(first.dir, (store) => store.update(1, (record) => store.append(record, "{", 1)));

  const { server, model } = await restart(first);
  expect((await server.request("GET", "/healthz")).status).toBe(503);
  expect((await model.get()).body.error.message).toContain("has stopped learning");
  expect((await model.learn(batch(1, 50))).status).toBe(503);
  expect((await model.predict({ rows: batch(1, 1).rows })).status).toBe(200);
  expect((await modelOn(server, "other").learn(batch(1, 50))).status).toBe(200);

  expect((await model.install(trainedOn(LINEAR, [batch(0, 50)]))).status).toBe(200);
  expect((await model.learn(batch(1, 50))).status).toBe(200);
  expect((await server.request("GET", "/healthz")).status).toBe(200);
  expect((await server.request("GET", "/metrics")).body).toContain('skewstream_learning_lag_rows{model="m"} 0');
});
