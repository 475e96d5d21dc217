import { describe, expect, onTestFinished, test } from "vitest";
import { Broker } from "../../scripts/kafka/broker.js";
import { EventClassifier } from "../../src/events/index.js";
import { Classifier } from "../../src/index.js";
import { openProducer } from "../../src/server/kafka/broker/client.js";
import { homeOf } from "../../src/server/kafka/broker/topics.js";
import { testConformance } from "../conformance/suite.js";
import {
  areEqual,
  batchOf,
  eventually,
  metric,
  newDeployment,
  rowOf,
  startBroker,
  trainedOn,
  trainerOf,
} from "./cluster.js";

const broker = await startBroker({ properties: { "message.max.bytes": 100_000 } });
const deployment = newDeployment(broker, "shop");
const [one, other] = await Promise.all([deployment.start(), deployment.start()]);
const QUICK = { learner: "naive-bayes", chunkSize: 10 };
const home = (name) => homeOf(name, { name: "labels", partitions: 3 });
const learning = (key, batch, more) => ({ key, value: { version: 1, type: "learn", ...batch }, ...more });

async function create(name, options = QUICK, server = one) {
  const path = `/v1/models/${name}`;
  expect((await server.request("PUT", path, options)).status).toBe(201);
  return path;
}

let starting: Promise<unknown> = Promise.resolve();

/** A deployment of its own, with a model. One starts at a time, since a broker that is swamped seems to be away. */
function deploy(prefix, options, { servers = 1, partitions = 1 } = {}) {
  const own = newDeployment(broker, prefix, partitions);
  const started = starting.then(async () => {
    const running = await Promise.all(Array.from({ length: servers }, () => own.start()));
    return { own, servers: running, path: await create("orders", options, running[0]) };
  });
  starting = started.catch(() => undefined);
  return started;
}

const learnedBy = async (path, server = other) => (await server.request("GET", path)).body.learned;
const lettersOf = async (key) => (await deployment.read("dead-letters")).filter((letter) => letter.key === key);

describe("the routes", () => {
  test("what one replica is told, another knows", async () => {
    const path = await create("shared");
    expect((await other.request("POST", `${path}/learn`, batchOf(0, 40))).body.accepted).toBe(40);
    expect((await one.request("POST", `${path}/learn`, batchOf(38, 3))).body).toEqual({
      accepted: 1,
      duplicates: [38, 39],
    });
    const { rows, labels, ids } = batchOf(100, 2);
    expect((await one.request("POST", `${path}/predict`, { rows, ids })).body.predictions).toHaveLength(2);
    const { body } = await other.request("POST", `${path}/feedback`, {
      ids: [100, 0, 7777],
      labels: [labels[0], "fine", "fine"],
    });
    expect(body).toEqual({ accepted: 1, duplicates: [0], unknown: [7777] });
    expect((await one.request("GET", path)).body).toMatchObject({ learned: 42, remembered: 1 });
    expect((await other.request("GET", "/v1/models")).body.models).toContain("shared");
  });

  test("refusals have the statuses of a single server, and change nothing", async () => {
    const path = await create("strict");
    const bad = await other.request("POST", `${path}/learn`, {
      rows: [{ a: 1 }, { a: { indices: [-1], values: [1] } }],
      labels: [0, 1],
    });
    expect([bad.status, bad.body.error.row, bad.body.error.field]).toEqual([400, 1, "a"]);
    expect((await other.request("PUT", path, QUICK)).status).toBe(200);
    expect((await other.request("PUT", path, { learner: "cfim" })).status).toBe(409);
    expect((await other.request("PUT", "/v1/models/odd", { chunk: 5 })).status).toBe(400);
    expect((await other.request("PUT", `${path}/snapshot`, new Uint8Array(50))).status).toBe(400);
    expect((await other.request("POST", "/v1/models/absent/learn", batchOf(0, 1))).status).toBe(404);
    expect((await other.request("DELETE", "/v1/models/absent")).status).toBe(404);
    expect(await learnedBy(path)).toBe(0);
  });

  test("a batch, a snapshot and a remembered row may each be over the broker's limit", async () => {
    const batch = batchOf(0, 5_000);
    const path = await create("large", {});
    expect((await one.request("POST", `${path}/learn`, batch)).status).toBe(200);
    const { body: save } = await other.request("GET", `${path}/snapshot`);
    expect(save.length).toBeGreaterThan(150_000);
    expect(areEqual(save, trainedOn({}, [batch]))).toBe(true);

    expect((await one.request("PUT", "/v1/models/copy/snapshot", save)).status).toBe(201);
    await other.request("POST", "/v1/models/copy/predict", { rows: ["é word ".repeat(40_000)], ids: ["long"] });
    expect((await one.request("GET", "/v1/models/copy")).body).toMatchObject({ learned: 5_000, remembered: 1 });
  });

  test("a deleted model's ids go with it", async () => {
    const path = await create("again");
    await one.request("POST", `${path}/learn`, batchOf(0, 3));
    expect((await other.request("DELETE", path)).status).toBe(204);
    expect((await one.request("GET", path)).status).toBe(404);
    await create("again");
    expect((await one.request("POST", `${path}/learn`, batchOf(0, 3))).body.accepted).toBe(3);
  });

  test("a version that one replica keeps, another restores, and its later ids wait again", async () => {
    const path = await create("undone");
    await one.request("POST", `${path}/learn`, batchOf(0, 20));
    const { body: kept } = await one.request("POST", `${path}/versions`);
    const { rows, labels, ids } = batchOf(20, 10);
    await one.request("POST", `${path}/predict`, { rows, ids });
    await one.request("POST", `${path}/feedback`, { ids, labels: ids.map(() => "fraud") });
    expect((await other.request("GET", `${path}/versions`)).body.versions).toContainEqual({ ...kept, learned: 20 });
    expect((await other.request("POST", `${path}/versions/${kept.version}/restore`)).status).toBeLessThan(300);
    expect((await one.request("GET", path)).body).toMatchObject({ learned: 20, remembered: 10 });
    await one.request("POST", `${path}/feedback`, { ids, labels });
    const { body: save } = await other.request("GET", `${path}/snapshot`);
    expect(areEqual(save, trainedOn(QUICK, [batchOf(0, 20), { rows, labels }]))).toBe(true);
  });

  test("rows past their age are learned with the default label", async () => {
    const path = await create("expiring", {
      ...QUICK,
      feedback: { maxAgeSeconds: 0.5, defaultLabel: "fine", maxRows: 4 },
    });
    const { rows, ids } = batchOf(0, 5);
    await other.request("POST", `${path}/predict`, { rows, ids });
    await eventually(async () => expect((await one.request("GET", path)).body.counts).toEqual({ fine: 4 }));
    expect(await metric(one, 'evicted_rows_total{model="expiring"}')).toBe(1);
  });
});

describe("a user's producer", () => {
  test("a label in any partition is learned once", async () => {
    const path = await create("astray");
    await deployment.produce(
      "labels",
      [0, 1, 2].map((partition) => learning("astray", { ...batchOf(0, 5), ids: undefined }, { partition })),
    );
    await eventually(async () => expect(await learnedBy(path)).toBe(15));
  });

  test("labels of aborted transactions are not learned, however those overlap", async () => {
    const path = await create("aborted");
    await deployment.withClient(async (kafka) => {
      const begin = async (transactionalId) => (await openProducer(kafka, { transactionalId })).transaction();
      const [outer, inner, kept] = await Promise.all(["outer", "inner", "kept"].map(begin));
      const send = (to, first, count) =>
        to.send({
          topic: deployment.topic("labels"),
          messages: [deployment.encode(learning("aborted", batchOf(first, count)))],
        });
      await send(outer, 0, 1);
      await send(inner, 10, 2);
      await send(kept, 20, 4);
      await inner.abort();
      await outer.abort();
      await kept.commit();
    });
    expect(await learnedBy(path)).toBe(4);
  });

  test("a bad label goes to the dead letters with its cause, and the rest go on", async () => {
    const path = await create("mixed");
    const bad = [
      ["{", /cannot be read as JSON/],
      [Buffer.from([0x22, 0xff, 0x22]), /cannot be read as JSON/],
      [null, /has no value/],
      [{ version: 2, type: "learn" }, /"version" is 2/],
      [{ version: 1, type: "teach" }, /type must be "learn" or "feedback"/],
      [{ version: 1, type: "learn", rows: [1], labels: [] }, /must be of one length/],
      [{ version: 1, type: "learn", rows: [{}], labels: [1], id: [1] }, /id is an unknown key/],
      [
        { version: 1, type: "learn", rows: [{}, { a: { indices: [-1], values: [1] } }], labels: [1, 1] },
        /row 1: field "a"/,
      ],
      [{ version: 1, type: "feedback", ids: ["never"], labels: [1] }, /unknown: \["never"\]/],
      [
        { version: 1, type: "large", upload: { partition: 0, key: "k", first: 0, last: 1e9, parts: 1 } },
        /upload is not in/,
      ],
    ];
    const partition = home("mixed");
    await deployment.produce("labels", [
      ...bad.map(([value]) => ({ key: "mixed", value })),
      learning("nobody", batchOf(0, 1)),
      learning("no name", batchOf(0, 1), { partition }),
      learning("mixed", batchOf(0, 2)),
    ]);
    expect(await learnedBy(path)).toBe(2);
    await eventually(async () => {
      const letters = await lettersOf("mixed");
      expect(letters.map(({ headers }) => headers.cause)).toEqual(bad.map(([, cause]) => expect.stringMatching(cause)));
      expect(letters[0]).toMatchObject({
        value: "{",
        headers: { version: "1", topic: "shop.labels", partition: `${partition}` },
      });
      expect((await lettersOf("nobody"))[0].headers.cause).toBe('there is no model "nobody"');
      expect((await lettersOf("no name"))[0].headers.cause).toContain("key must be a model's name");
    });
  });

  test("events get predictions, bad ones dead letters, and feedback finds their rows", async () => {
    const path = await create("scored");
    const batch = batchOf(0, 40);
    await one.request("POST", `${path}/learn`, batch);
    const [{ modelVersion }] = await Promise.all(
      [one, other].map(async ({ request }) => (await request("GET", path)).body),
    );
    const event = (id, more) => ({
      key: `k${id}`,
      partition: 1,
      value: { version: 1, model: "scored", id, row: rowOf(id), ...more },
    });
    await deployment.produce("events", [
      event(50),
      event(51, { row: { a: { indices: [-1], values: [1] } } }),
      event(52, { model: "nobody" }),
      event(53, { row: undefined }),
      event(54, { remember: false }),
    ]);
    const model = Classifier.load(trainedOn(QUICK, [batch]));
    await eventually(async () => {
      const written = (await deployment.read("predictions")).map(({ key, partition, value }) => [
        key,
        partition,
        JSON.parse(value),
      ]);
      expect(written).toEqual(
        [50, 54].map((id) => [
          `k${id}`,
          1,
          { version: 1, model: "scored", modelVersion, id, ...model.predict(rowOf(id)) },
        ]),
      );
      expect((await lettersOf("k51"))[0].headers).toMatchObject({
        topic: "shop.events",
        offset: "1",
        cause: expect.stringContaining('field "a"'),
      });
      expect((await lettersOf("k52"))[0].headers.cause).toContain("no model");
      expect((await lettersOf("k53"))[0].headers.cause).toBe("row is missing");
    });
    const { body } = await other.request("POST", `${path}/feedback`, { ids: [50, 54], labels: ["fine", "fine"] });
    expect(body).toEqual({ accepted: 1, duplicates: [], unknown: [54] });
    await eventually(async () => expect(await metric(one, 'kafka_event_lag{partition="1"}')).toBe(0));
  });

  test("events are marked for audit as the route marks them, and their labels weigh more", async () => {
    const own = { learner: "linear", chunkSize: 10, positive: "fraud" };
    const path = await create("audited", { ...own, feedback: { auditShare: 0.25 } });
    const [first, { rows, ids }] = [batchOf(0, 40), batchOf(100, 40)];
    await one.request("POST", `${path}/learn`, first);
    for (const server of [one, other]) await learnedBy(path, server);
    const event = (id) => ({ key: "audited", value: { version: 1, model: "audited", id, row: rowOf(id) } });
    await deployment.produce("events", ids.map(event));
    const written = await eventually(async () => {
      const found = (await deployment.read("predictions")).filter(({ key }) => key === "audited");
      expect(found).toHaveLength(40);
      return found.map(({ value }) => JSON.parse(value));
    });
    const marked = written.filter(({ audit }) => audit).map(({ id }) => id);
    expect(marked.length).toBeGreaterThan(2);
    const labels = marked.map(() => "fine");
    const { body } = await other.request("POST", `${path}/predict`, { rows, ids });
    expect(body.predictions.filter(({ audit }) => audit).map(({ id }) => id)).toEqual(marked);
    await one.request("POST", `${path}/feedback`, { ids: marked, labels });
    const weighted = { rows: marked.map(rowOf), labels, weights: marked.map(() => 4) };
    const { body: save } = await other.request("GET", `${path}/snapshot`);
    expect(areEqual(save, trainedOn(own, [first, { rows }, { rows }, weighted]))).toBe(true);
  });

  test("messages may be compressed in any of Kafka's ways", async () => {
    const path = await create("packed");
    const compress = (value) =>
      deployment.withAdmin((admin) =>
        admin.alterConfigs({
          resources: [
            { type: 2, name: deployment.topic("labels"), configEntries: [{ name: "compression.type", value }] },
          ],
        }),
      );
    for (const [at, codec] of ["gzip", "snappy", "lz4", "zstd", "producer"].entries()) {
      await compress(codec);
      await deployment.produce("labels", [learning("packed", batchOf(1_500 * at, 1_500))]);
      expect(await learnedBy(path)).toBe(1_500 * (at + 1));
    }
  });
});

describe("two replicas do as the library does", { timeout: 180_000 }, () => testConformance([one, other]));

// These mostly wait for a dead member to leave its group, so they wait together.
describe("a deployment", { timeout: 180_000 }, () => {
  test.concurrent("a trainer that was only paused cannot overwrite its successor's work", async () => {
    const options = { chunkSize: 200 };
    const { own, servers, path } = await deploy("paused", options, { servers: 2, partitions: 3 });
    const batches = [0, 1, 2].map((at) => ({ ...batchOf(300 * at, 300), ids: undefined }));
    await servers[0].request("POST", `${path}/learn`, batches[0]);
    await eventually(async () => {
      for (const { logs } of servers) expect(logs.join()).toContain('"msg":"training"');
      for (const server of servers) expect((await server.request("GET", path)).status).toBe(200);
    });

    const paused = await trainerOf(servers, home("orders"));
    const successor = servers.find((server) => server !== paused);
    paused.child.kill("SIGSTOP");
    const { body } = await successor.request("POST", `${path}/learn`, batches[1]);
    expect(body).toEqual({ accepted: 300, duplicates: [], pending: true });
    expect(await metric(successor, `kafka_label_lag{partition="${home("orders")}"}`)).toBeGreaterThan(0);
    await successor.request("POST", `${path}/learn`, batches[2]);
    await eventually(async () => expect((await successor.request("GET", path)).body.learned).toBe(900));
    paused.child.kill("SIGCONT");

    const more = batchOf(900, 1);
    await eventually(async () =>
      expect((await paused.request("POST", `${path}/learn`, more)).body.duplicates).toEqual([900]),
    );
    const { body: save } = await paused.request("GET", `${path}/snapshot`);
    expect(areEqual(save, trainedOn(options, [...batches, more]))).toBe(true);
    const checkpoints = (await own.read("snapshots")).filter(
      ({ key, partition }) => key === "checkpoint" && partition === home("orders"),
    );
    const offsets = checkpoints.map(({ value }) => JSON.parse(value).offset);
    expect(offsets).toEqual([...new Set(offsets)].sort((a, b) => a - b));
    await Promise.all(servers.map(({ stop }) => stop("SIGKILL")));
  });

  test.concurrent("history, waiting events and versions outlive their trainer", async () => {
    const options = { ...QUICK, time: "at", entities: ["shop"], positive: "fraud" };
    const { own, servers, path } = await deploy("history", options);
    let [server] = servers;
    const library = new EventClassifier(options);
    const eventOf = (n) => ({ ...rowOf(n), at: new Date(Date.UTC(2026, 0, 1, 0, n)).toISOString() });
    const [early, late] = [batchOf(0, 40), batchOf(40, 20)];
    const score = async ({ ids }) => {
      library.scoreMany(ids.map(eventOf), { ids });
      const { status, body } = await server.request("POST", `${path}/predict`, { rows: ids.map(eventOf), ids });
      expect(status).toBe(200);
      // A slow broker takes the rows after the reply.
      if (body.remembered === false)
        await eventually(async () => expect((await server.request("GET", path)).body.remembered).toBe(ids.length));
    };
    const label = async ({ ids, labels }) => {
      library.labelMany(ids, labels);
      const send = () => server.request("POST", `${path}/feedback`, { ids, labels });
      await eventually(async () => expect(await send()).toMatchObject({ status: 200, body: { unknown: [] } }));
    };
    await score(early);
    await label(early);
    const { body: kept } = await server.request("POST", `${path}/versions`);
    await score(late);
    await server.stop("SIGKILL");

    server = await own.start();
    await label(late);
    await eventually(async () => expect(await learnedBy(path, server)).toBe(60));
    const { body } = await server.request("POST", `${path}/predict`, { rows: [eventOf(60)], dryRun: true });
    expect(body.predictions).toEqual([library.predict(eventOf(60))]);
    expect((await server.request("POST", `${path}/versions/${kept.version}/restore`)).status).toBeLessThan(300);
    expect((await server.request("GET", path)).body).toMatchObject({ learned: 40, remembered: 20, entities: 7 });
    await server.stop("SIGKILL");
  });

  test.concurrent("a labels topic that is recreated is reported, and learned from its start", async () => {
    const { own, servers, path } = await deploy("recreated", QUICK);
    const [server] = servers;
    const batches = [0, 1, 2, 3].map((at) => ({ ...batchOf(10 * at, 10), ids: undefined }));
    for (const batch of batches.slice(0, 3)) await server.request("POST", `${path}/learn`, batch);
    const { modelVersion } = (await server.request("GET", path)).body;
    const gaps = () => metric(server, 'kafka_label_gaps_total{partition="0"}');
    expect(await gaps()).toBe(0);

    await own.withAdmin((admin) => admin.deleteTopics({ topics: [own.topic("labels")] }));
    await eventually(async () => expect(await own.createTopic("labels", {})).toBe(true));
    await eventually(async () => expect((await server.request("POST", `${path}/learn`, batches[3])).status).toBe(200));
    const fresh = await eventually(async () => {
      const { body } = await server.request("GET", path);
      expect(body.stale).toBeUndefined();
      return body;
    });
    expect(fresh.learned).toBe(40);
    expect(fresh.modelVersion).toBeGreaterThan(modelVersion);
    expect(areEqual((await server.request("GET", `${path}/snapshot`)).body, trainedOn(QUICK, batches))).toBe(true);
    expect(await gaps()).toBe(1);
    expect(server.logs.join("\n")).toMatch(/"error".*recreated.labels is shorter than its checkpoint says/);
    await server.stop("SIGKILL");
  });

  test.concurrent("a fenced trainer starts again from the checkpoint, and a restart keeps all", async () => {
    const { own, servers, path } = await deploy("fenced", QUICK);
    let [server] = servers;
    const batches = [batchOf(0, 25), { ...batchOf(25, 25), ids: undefined }];
    await server.request("POST", `${path}/learn`, batches[0]);
    const rows = ["é word ".repeat(40_000)];
    await server.request("POST", `${path}/predict`, { rows, ids: ["long"] });
    expect(await learnedBy(path, server)).toBe(25);
    await own.withClient(async (kafka) =>
      (await openProducer(kafka, { transactionalId: "fenced.trainer-0" })).transaction(),
    );
    await server.request("POST", `${path}/learn`, batches[1]);
    expect(
      areEqual(
        (await server.request("GET", `${path}/snapshot`)).body,
        trainedOn(QUICK, [batches[0], { rows }, batches[1]]),
      ),
    ).toBe(true);
    expect(server.logs.join()).toMatch(/training partition 0 failed.*epoch/);

    expect(await server.stop()).toBe(0);
    server = await own.start();
    expect(await learnedBy(path, server)).toBe(50);
    await eventually(() => expect(server.logs.join()).toContain('"msg":"training"'));
    const { body } = await server.request("POST", `${path}/feedback`, { ids: ["long", 3], labels: ["fine", "fine"] });
    expect(body).toEqual({ accepted: 1, duplicates: [3], unknown: [] });
    expect(server.logs.join()).not.toMatch(/shop-|word/);
    await server.stop();
  });

  test("topics that would lose data are refused", async () => {
    const uncompacted = newDeployment(broker, "uncompacted", 1);
    await uncompacted.createTopic("snapshots", {});
    await expect(uncompacted.start()).rejects.toThrow("uncompacted.snapshots needs cleanup.policy=compact");
    const uneven = newDeployment(broker, "uneven", 1);
    await uneven.createTopic("ids", { "cleanup.policy": "compact" }, 2);
    await expect(uneven.start()).rejects.toThrow("uneven.ids has 2 partitions");
  });

  // Last, since the cluster keeps the second broker on its list.
  test("a replica keeps up when its topics move to another broker, or grow", { timeout: 150_000 }, async () => {
    const own = newDeployment(broker, "moved", 1);
    await own.createTopic("predictions", { "cleanup.policy": "compact" });
    const [server, second] = await Promise.all([own.start(), Broker.start({ beside: broker })]);
    onTestFinished(() => second.remove());
    const path = await create("orders", QUICK, server);
    const topics = ["labels", "snapshots", "ids", "events"].map(own.topic);
    await own.withAdmin(async (admin) => {
      const partitionAssignment = [{ partition: 0, replicas: [2] }];
      await eventually(() =>
        admin.alterPartitionReassignments({ topics: topics.map((topic) => ({ topic, partitionAssignment })) }),
      );
      await eventually(async () => {
        const found = await admin.fetchTopicMetadata({ topics });
        expect(found.topics.map(({ partitions }) => partitions[0].leader)).toEqual([2, 2, 2, 2]);
      });
      await admin.createPartitions({ topicPartitions: [{ topic: own.topic("events"), count: 2 }] });
    });
    await eventually(async () =>
      expect((await server.request("POST", `${path}/learn`, batchOf(0, 5))).status).toBe(200),
    );
    await eventually(async () => expect((await server.request("GET", `${path}/snapshot`)).status).toBe(200));
    const event = (key, model) => ({ key, partition: 1, value: { version: 1, model, row: rowOf(1) } });
    await own.produce("events", [event("typo", "odrers"), event(null, "orders"), event("good", "orders")]);
    await eventually(async () => {
      expect((await own.read("predictions")).map(({ key }) => key)).toContain("good");
      const causes = (await own.read("dead-letters")).map(({ headers }) => headers.cause);
      expect(causes.join()).toMatch(/no model "odrers".*has no key/);
      expect(await metric(server, 'kafka_event_lag{partition="1"}')).toBe(0);
    });

    second.freeze();
    await eventually(async () =>
      expect((await server.request("POST", `${path}/predict`, { rows: [rowOf(1)], ids: [77] })).body.remembered).toBe(
        false,
      ),
    );
    expect(await server.stop()).toBe(0);
  });
});
