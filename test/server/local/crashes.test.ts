import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { Random } from "../../../src/math/random.js";
import { shortOrSoak } from "../../soak.js";
import { startServer } from "../running.js";
import { batch, firstBatches, trainedOn } from "./batches.js";
import {
  eventually,
  expectSameModel,
  LINEAR,
  loggedLabels,
  modelOn,
  restart,
  startWithModel,
  withStore,
} from "./models.js";

const SNAPSHOT_ROWS = 20_000;
const ROUNDS = shortOrSoak(3, 12);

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

test(
  "after each kill -9 under load, every label is there once, and the model is that of an unbroken run",
  async () => {
    const random = new Random(6);
    const bulk = new Client("bulk", LINEAR, 1000);
    const clients = [bulk, new Client("auto", { chunkSize: 200 }, 37), new Client("late", LINEAR, 20, true)];
    let server = await startServer();
    for (const { name, options } of clients) await modelOn(server, name).create(options);

    for (let round = 0; round < ROUNDS; round++) {
      const load = Promise.all(clients.map((client) => client.sendUntilDown(server)));
      if (round % 2 === 1) {
        const logged = await withStore(server.dir, (store) => loggedLabels(store, 1));
        const due = bulk.acknowledged + (SNAPSHOT_ROWS - logged) / bulk.size - 1;
        await Promise.race([load, eventually(async () => expect(bulk.acknowledged).toBeGreaterThanOrEqual(due))]);
      }
      // The next batch brings a snapshot. The last round is killed as it saves on its way out.
      await setTimeout(random.fraction() * (round % 2 === 1 ? 70 : 300));
      if (round === ROUNDS - 1) {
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

    // A slow disk may have kept the rounds short of a snapshot.
    while ((bulk.acknowledged - 1) * bulk.size < SNAPSHOT_ROWS) await bulk.sendNext(server);
    for (const client of clients) {
      await client.sendNext(server);
      const expected = trainedOn(client.options, firstBatches(client.acknowledged, client.size));
      await expectSameModel(modelOn(server, client.name), expected);
    }
    expect(await withStore(server.dir, (store) => loggedLabels(store, 1))).toBeLessThan(
      (bulk.acknowledged - 1) * bulk.size,
    );
  },
  shortOrSoak(60_000, 900_000),
);

test.concurrent("snapshots cut the log while the server runs", async () => {
  const { server, model } = await startWithModel();
  const batches = [];
  const learnNext = async () => {
    const { rows, labels } = batch(batches.length, 5000);
    batches.push({ rows, labels });
    expect((await model.learn({ rows, labels })).status).toBe(200);
  };
  await withStore(server.dir, async (store) => {
    // The first labels make a version, and so a snapshot.
    await learnNext();
    // Snapshots are rationed by the time that they take, so a slow disk needs more labels.
    do {
      await learnNext();
      store.refresh();
    } while (store.log.getCount() > 0);
    expect((batches.length - 1) * 5000).toBeGreaterThanOrEqual(SNAPSHOT_ROWS);
    await learnNext();
    expect(loggedLabels(store, 1)).toBe(5000);
  });
  await expectSameModel((await restart(server)).model, trainedOn(LINEAR, batches));
});

test.concurrent("SIGTERM answers what it took in, saves it, and leaves no log to replay", async () => {
  const { server, model } = await startWithModel();
  const replies = firstBatches(20, 100).map((sent) => model.learn(sent).catch(() => undefined));
  await Promise.race(replies);
  expect(await server.stop()).toBe(0);
  const acknowledged = (await Promise.all(replies)).filter((reply) => reply?.status === 200).length;
  expect(acknowledged).toBeGreaterThan(0);
  expect(await withStore(server.dir, (store) => loggedLabels(store, 1))).toBe(0);
  expect((await (await restart(server)).model.status()).learned).toBe(100 * acknowledged);
});
