import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { within } from "../../src/server/kafka/broker/deadlines.js";
import { homeOf } from "../../src/server/kafka/broker/topics.js";
import { shortOrSoak } from "../soak.js";
import {
  areEqual,
  batchOf,
  eventually,
  labelOf,
  metric,
  newDeployment,
  rowOf,
  startBroker,
  trainedOn,
  trainerOf,
} from "./cluster.js";

const broker = await startBroker({ properties: { "log.cleaner.backoff.ms": 200, "message.max.bytes": 100_000 } });
const PATH = "/v1/models/orders";
const OPTIONS = { chunkSize: 200 };
const HOME = homeOf("orders", { name: "labels", partitions: 3 });
const COMPACT_AT_ONCE = { "cleanup.policy": "compact", "segment.ms": 1000, "min.cleanable.dirty.ratio": 0.01 };

/** What one process makes of the model's partition of the labels topic, written without the trainer's code. */
async function replay(deployment) {
  const remembered = new Map();
  const learned = new Set();
  const batches = [];
  const messages = await deployment.read("labels");
  const uploads = await deployment.read("uploads");
  const uploaded = ({ key }) => uploads.flatMap((part) => (part.key === key && part.value) || []).join("");
  for (const message of messages) {
    if (message.partition !== HOME) continue;
    const command = JSON.parse(message.value);
    const { type, rows, labels, ids } = command.type === "large" ? JSON.parse(uploaded(command.upload)) : command;
    if (type === "remember") {
      for (const [at, id] of ids.entries()) remembered.set(id, rows[at]);
      batches.push({ rows });
    }
    if (type !== "learn" && type !== "feedback") continue;
    labels.forEach((label, at) => {
      const row = type === "learn" ? rows[at] : remembered.get(ids[at]);
      if (row === undefined || learned.has(ids?.[at])) return;
      if (ids) learned.add(ids[at]);
      batches.push({ rows: [row], labels: [label] });
    });
  }
  return { save: trainedOn(OPTIONS, batches), rows: batches.flatMap(({ rows, labels }) => (labels ? rows[0].n : [])) };
}

/** The test's own timeout would not say which step hung. */
async function inTime(step, work) {
  const results = await within(90_000, Promise.all([work]));
  if (results === undefined) throw new Error(`${step} did not end in 90 seconds`);
  return results[0];
}

test("three processes under load outlive a trainer, a scorer and the broker", { timeout: 300_000 }, async () => {
  const deployment = newDeployment(broker, "chaos");
  for (const role of ["snapshots", "ids"]) await deployment.createTopic(role, COMPACT_AT_ONCE);
  const servers = await inTime(
    "the first start",
    Promise.all([deployment.start(), deployment.start(), deployment.start()]),
  );
  expect((await servers[0].request("PUT", PATH, OPTIONS)).status).toBe(201);

  let isLoading = true;
  let nextOrder = 0;
  let turn = 0;
  const acknowledged = [];
  const unsure = new Set();
  const events = [];
  const take = (count) => {
    nextOrder += count;
    return batchOf(nextOrder - count, count);
  };
  const post = (route, body) =>
    servers[turn++ % servers.length].request("POST", `${PATH}/${route}`, body).catch(() => ({ status: 0 }));
  const postUntilTaken = async (route, body) => {
    for (; ; await sleep(100)) {
      const reply = await post(route, body);
      if (reply.status === 200 && reply.body.remembered !== false) return;
      expect([0, 200, 503]).toContain(reply.status);
    }
  };
  const repeat = async (step) => {
    while (isLoading) await Promise.all([step(), sleep(50)]);
  };
  const load = Promise.all([
    repeat(async () => {
      const batch = take(20);
      await postUntilTaken("learn", batch);
      acknowledged.push(...batch.ids);
    }),
    // Without ids only the trainer's checkpoints stand between these and a second learning.
    repeat(async () => {
      const { ids, ...batch } = take(20);
      if ((await post("learn", batch)).status === 200) acknowledged.push(...ids);
      else for (const id of ids) unsure.add(id);
    }),
    repeat(async () => {
      const { rows, labels, ids } = take(10);
      await postUntilTaken("predict", { rows, ids });
      await postUntilTaken("feedback", { ids, labels });
      acknowledged.push(...ids);
    }),
    repeat(async () => {
      const { ids, ...batch } = take(5);
      const astray = { key: "orders", partition: (HOME + 1) % 3, value: { version: 1, type: "learn", ...batch } };
      await deployment.produce("labels", [astray]).then(
        () => acknowledged.push(...ids),
        () => ids.map((id) => unsure.add(id)),
      );
    }),
    repeat(async () => {
      const { ids } = take(30);
      const messages = ids.map((id) => ({ value: { version: 1, model: "orders", id, row: rowOf(id) } }));
      await deployment.produce("events", messages).then(
        () => events.push(...ids),
        () => undefined,
      );
    }),
  ]);
  const learnsOn = async () => {
    const series = 'model_version{model="orders"}';
    const before = await metric(servers[0], series);
    await eventually(async () => expect(await metric(servers[0], series)).toBeGreaterThan(before + 30));
  };
  const replace = async (victims) => {
    for (const victim of victims) servers.splice(servers.indexOf(victim), 1);
    await Promise.all(victims.map((victim) => victim.stop("SIGKILL")));
    servers.push(...(await inTime("a replacement's start", Promise.all(victims.map(() => deployment.start())))));
    await learnsOn();
  };
  const findTrainer = () => trainerOf(servers, HOME);
  const findScorer = async () => {
    const trainer = await findTrainer();
    return eventually(async () => {
      const others = servers.filter((server) => server !== trainer);
      const counts = await Promise.all(others.map((one) => metric(one, 'predicted_rows_total{model="orders"}')));
      expect(Math.max(...counts)).toBeGreaterThan(100);
      return others[counts.indexOf(Math.max(...counts))];
    });
  };

  await eventually(async () => expect(await metric(servers[0], 'model_version{model="orders"}')).toBeGreaterThan(0));
  await learnsOn();
  // Each round waits out a session of the group, so the short form kills both at once.
  for (const round of shortOrSoak([[findScorer, findTrainer]], [[findTrainer], [findScorer]])) {
    const victims = new Set();
    for (const find of round) victims.add(await find());
    await replace([...victims]);
  }

  await broker.kill();
  for (const server of servers) {
    await eventually(async () => expect(await metric(server, "kafka_up")).toBe(0));
    const predicted = await server.request("POST", `${PATH}/predict`, { rows: [rowOf(1)], ids: ["away"] });
    expect(predicted.body).toMatchObject({ predictions: [{ label: expect.any(String) }], remembered: false });
    const refused = await server.request("POST", `${PATH}/learn`, batchOf(-1, 1));
    expect([refused.status, refused.headers.get("retry-after")]).toEqual([503, "1"]);
    expect((await server.request("GET", PATH)).body.stale).toBe(true);
    expect((await server.request("GET", `${PATH}/snapshot`)).status).toBe(503);
    expect((await server.request("GET", `${PATH}/snapshot?predictOnly=true`)).status).toBe(200);
    expect((await server.request("GET", "/healthz")).status).toBe(200);
  }
  await inTime("the broker's restart", broker.resume());
  await learnsOn();
  isLoading = false;
  await inTime("the load", load);

  await eventually(async () => {
    const answered = new Set((await deployment.read("predictions")).map(({ value }) => JSON.parse(value).id));
    expect(events.filter((id) => !answered.has(id))).toEqual([]);
  });
  const late = { ids: events.slice(0, 500), labels: events.slice(0, 500).map(labelOf) };
  await inTime("the late feedback", postUntilTaken("feedback", late));
  acknowledged.push(...late.ids);

  const expected = await eventually(async () => {
    const replayed = await replay(deployment);
    const learned = new Set(replayed.rows);
    expect(acknowledged.filter((n) => !learned.has(n))).toEqual([]);
    for (const { request } of servers)
      expect(areEqual((await request("GET", `${PATH}/snapshot`)).body, replayed.save)).toBe(true);
    return replayed;
  });
  expect(expected.rows.filter((n) => !unsure.has(n))).toHaveLength(acknowledged.length);
  expect(new Set(expected.rows).size).toBe(expected.rows.length);
  expect(expected.save.length).toBeGreaterThan(100_000);
  expect(await deployment.read("dead-letters")).toEqual([]);
  const stored = (await deployment.read("snapshots")).filter(({ partition }) => partition === HOME);
  expect(stored[0].offset, "compaction has run").toBeGreaterThan(0);
  expect(await inTime("stopping", Promise.all(servers.map(({ stop }) => stop())))).toEqual([0, 0, 0]);
});
