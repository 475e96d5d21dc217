import { expect, test } from "vitest";
import { HostedMachine } from "../../../src/server/engine/hosted-machine.js";
import { batch, PROBE } from "./batches.js";
import { createdOn, eventually, loggedLabels, startWithModel, withStore } from "./models.js";

const { rows, labels } = batch(0, 10_000);
const idsOf = (request: number) => rows.map((_, at) => `${request}-${at}`);
const statusesOf = async (replies) => (await Promise.all(replies)).map(({ status }) => status).sort();

/** Five such requests fill a queue, so the first reply is the refusal of the sixth. */
async function overfill(send) {
  const replies = Array.from({ length: 6 }, () => send());
  return { replies, refused: await Promise.race(replies) };
}

/** A prediction with ids is answered only once it is on disk, but is counted at once. */
function hasScored({ request }, count: number) {
  const line = `skewstream_predicted_rows_total{model="m"} ${count}\n`;
  return eventually(async () => expect((await request("GET", "/metrics")).body).toContain(line));
}

/** LMDB has one writer at a time, so none of the server's writes lands until `during` ends. */
function withStalledDisk(dir: string, during) {
  return withStore(dir, (store) => store.root.transactionSync(during));
}

test("when learning falls behind, labels get 429 and predictions go on", async () => {
  // Small chunks make learning far slower than writing.
  const { server, model } = await startWithModel({ chunkSize: 20 });
  const { refused } = await overfill(() => model.learn({ rows, labels }).catch(() => undefined));
  expect(refused.body.error.message).toMatch(/^learning is \d+ rows behind/);
  expect([refused.status, refused.headers.get("retry-after")]).toEqual([429, "1"]);
  expect((await model.predict({ rows: PROBE })).status).toBe(200);
  expect((await model.predict({ rows: [PROBE[0]], ids: ["after them"] })).status).toBe(200);
  await server.stop("SIGKILL");
  // On a slow disk, a snapshot may have taken some from the log.
  const stored = (store) => loggedLabels(store, 1) + HostedMachine.load(store.save(1)).status().learned;
  expect(await withStore(server.dir, stored)).toBe(50_000);
});

test("labels that wait for the disk refuse any model's labels, but no prediction", async () => {
  const { server, model } = await startWithModel();
  const other = await createdOn(server, "other");
  const { replies, predicting } = await withStalledDisk(server.dir, async () => {
    const { replies } = await overfill(() => model.learn({ rows, labels }));
    expect((await other.learn(batch(0, 1))).body.error.message).toMatch(/^the disk is 50000 rows behind/);
    const predicting = model.predict({ rows: [PROBE[0]], ids: ["after them"] });
    await Promise.race([predicting, hasScored(server, 1)]);
    return { replies, predicting };
  });
  expect((await predicting).status).toBe(200);
  expect(await statusesOf(replies)).toEqual([200, 200, 200, 200, 200, 429]);
  expect(await model.status()).toMatchObject({ learned: 50_000, remembered: 1 });
});

test("scored rows that wait for the disk refuse predictions with ids, but not those without", async () => {
  const { server, model } = await startWithModel();
  const replies = [];
  await withStalledDisk(server.dir, async () => {
    while (replies.length < 5) {
      replies.push(model.predict({ rows, ids: idsOf(replies.length) }));
      await hasScored(server, replies.length * rows.length);
    }
    const refused = await model.predict({ rows: [PROBE[0]], ids: ["after them"] });
    expect([refused.status, refused.body.error.message]).toEqual([429, expect.stringMatching(/^the disk is 50000/)]);
    expect((await model.predict({ rows: PROBE })).status).toBe(200);
  });
  expect(await statusesOf(replies)).toEqual([200, 200, 200, 200, 200]);
  expect((await model.status()).remembered).toBe(50_000);
});
