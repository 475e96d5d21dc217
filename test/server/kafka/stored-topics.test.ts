import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { HostedMachine } from "../../../src/server/engine/hosted-machine.js";
import { homeOf } from "../../../src/server/kafka/broker/topics.js";
import { parseCommand } from "../../../src/server/kafka/formats/messages.js";
import { SnapshotView } from "../../../src/server/kafka/formats/snapshots.js";
import { PartitionModels } from "../../../src/server/kafka/training/partition-models.js";
import { asRead, checkpointOf, compacted, restored, topicsOf } from "./stored.js";

const topics = topicsOf(400);
const CREATE = { type: "create", options: { learner: "naive-bayes", chunkSize: 2 } };
const learning = (count) => ({ type: "learn", rows: Array(count).fill("a b"), labels: Array(count).fill("ham") });

function viewOf(messages) {
  const view = new SnapshotView(topics.snapshots);
  for (const message of messages) view.take(asRead(message));
  return view;
}

const statusIn = (view, name) => HostedMachine.load(Buffer.concat(view.models.get(name).parts)).status();

// Never rewrite this fixture: it stands for what users have in their brokers.
test("topics of version 1 open whole, and their log goes on", async () => {
  const fixture = JSON.parse(readFileSync(new URL("fixtures/topics.v1.json", import.meta.url), "utf8"));
  const decode = ({ base64, ...message }) => ({ ...message, value: message.value ?? Buffer.from(base64, "base64") });
  const stored = { snapshots: fixture.snapshots.map(decode), ids: fixture.ids.map(decode) };
  const models = await restored(topics, stored);
  const outcomes = fixture.labels.slice(models.stored.offset).map(({ key, value, time }, at) => {
    return models.apply(key, parseCommand(Buffer.from(value)), models.stored.offset + at + 1, time);
  });
  expect(outcomes).toEqual([{ duplicates: [0] }, { duplicates: [1], unknown: [2] }, {}, {}, { created: true }, {}]);
  const written = await checkpointOf(models, fixture.labels.length);
  const view = viewOf([...stored.snapshots, ...written.snapshots]);
  expect([...view.models.keys()]).toEqual(["mail"]);
  expect(statusIn(view, "mail").counts).toEqual({ spam: 2, ham: 3 });
  expect(view.models.get("mail").manifest.gauges).toMatchObject({ remembered: 1, expiredRows: 1 });

  const [snapshots, ids] = ["snapshots", "ids"].map((name) => compacted([...stored[name], ...written[name]]));
  expect(ids.filter(({ key }) => /remembered|learned/.test(key))).toEqual([]);
  const successor = await restored(topics, { snapshots, ids });
  const feedback = { type: "feedback", ids: [1, 3, 4, 5, 6, 9], labels: Array(6).fill("spam") };
  for (const trainer of [models, successor]) {
    expect(trainer.apply("mail", feedback, 11, 71_000)).toEqual({ duplicates: [0, 1, 2, 3], unknown: [5] });
  }
  const [own, inherited] = [await checkpointOf(models, 11), await checkpointOf(successor, 11)].map((next) =>
    viewOf([...snapshots, ...next.snapshots]),
  );
  expect(statusIn(inherited, "mail").counts).toEqual({ spam: 3, ham: 3 });
  expect(inherited.models.get("mail").parts).toEqual(own.models.get("mail").parts);
});

test("a model's partition is that of Java's client", () => {
  // The hashes are those of UtilsTest.testMurmur2 in Apache Kafka.
  for (const [key, hash] of [
    ["21", -973932308],
    ["foobar", -790332482],
    ["a-little-bit-long-string", -985981536],
  ]) {
    expect(homeOf(key, { name: "labels", partitions: 997 })).toBe((hash & 0x7fffffff) % 997);
  }
});

test("a reader never joins the parts of two versions, when compaction overtakes it", async () => {
  const models = new PartitionModels(topics);
  models.apply("mail", CREATE, 1, 0);
  models.apply("mail", learning(1), 2, 0);
  const older = (await checkpointOf(models, 2)).snapshots;
  models.apply("mail", learning(4), 3, 0);
  const newer = (await checkpointOf(models, 3)).snapshots;
  expect(viewOf(older.slice(1))).toMatchObject({ progress: { offset: 0 }, isWhole: false });
  expect(viewOf([...older, newer[0], newer.at(-1)])).toMatchObject({ progress: { offset: 2 }, isWhole: false });
  expect(statusIn(viewOf([...older.slice(1), ...newer]), "mail").learned).toBe(5);
});

test("a deleted model leaves nothing to compaction, even if its name is used again at once", async () => {
  const models = new PartitionModels(topics);
  for (const name of ["gone", "again"]) {
    models.apply(name, CREATE, 1, 0);
    models.apply(name, { ...learning(3), ids: [1, 2, 3] }, 2, 0);
  }
  const first = await checkpointOf(models, 2);
  for (const name of ["gone", "again"]) models.apply(name, { type: "delete" }, 3, 0);
  models.apply("again", CREATE, 4, 0);
  models.apply("again", { ...learning(1), ids: [3] }, 5, 0);
  const second = await checkpointOf(models, 5);
  const [snapshots, ids] = ["snapshots", "ids"].map((name) => compacted([...first[name], ...second[name]]));
  expect([...snapshots, ...ids].filter(({ key }) => key.includes("gone"))).toEqual([]);
  const successor = await restored(topics, { snapshots, ids });
  expect(successor.apply("again", { ...learning(2), ids: [1, 3] }, 6, 0)).toEqual({ duplicates: [1] });
});

test("a checkpoint of a later version, or of other partitions, is refused", () => {
  const checkpoint = (more) => [
    { key: "checkpoint", value: JSON.stringify({ version: 1, offset: 0, partitions: 1, models: [], ...more }) },
  ];
  expect(() => viewOf(checkpoint({ version: 2 }))).toThrow('snapshots cannot be read: the message\'s "version" is 2');
  expect(() => viewOf(checkpoint({ partitions: 4 }))).toThrow("was written with 4 partitions");
});

test("a trainer refuses an undeclared label or default label, and goes on", async () => {
  const models = new PartitionModels(topics);
  const options = { ...CREATE.options, classes: ["ham", "spam"] };
  const feedback = { maxRows: 1, maxAgeSeconds: 1, defaultLabel: "Ham" };
  const expectRefused = (command) =>
    expect(() => models.apply("mail", command, 2, 0)).toThrow(/not among the declared/);
  expectRefused({ type: "create", options, feedback });
  models.apply("mail", { type: "create", options }, 1, 0);
  expectRefused({ type: "create", options: {}, feedback });
  expectRefused({ ...learning(2), labels: ["ham", "Ham"] });
  models.apply("mail", learning(1), 3, 0);
  expect(statusIn(viewOf((await checkpointOf(models, 3)).snapshots), "mail").learned).toBe(1);
});
