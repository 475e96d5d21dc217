import kafkajs from "kafkajs";
import { expect, onTestFinished, test } from "vitest";
import { Broker } from "../../scripts/kafka/broker.js";
import { openProducer } from "../../src/server/kafka/broker/client.js";
import { createMember } from "../../src/server/kafka/broker/group.js";
import { pipeline } from "../../src/server/kafka/broker/pipeline.js";
import { Reader } from "../../src/server/kafka/broker/reader.js";
import { openTopics } from "../../src/server/kafka/broker/topics.js";
import { shortOrSoak } from "../soak.js";
import { batchOf, eventually, metric, newDeployment } from "./cluster.js";

const soakTest = test.runIf(shortOrSoak(false, true));
const EVENT_LAG = 'kafka_event_lag{partition="0"}';
const event = (id) => ({ value: JSON.stringify({ version: 1, model: "orders", id, row: { n: id }, remember: false }) });

async function startWithModel(deployment) {
  const server = await deployment.start();
  await server.request("PUT", "/v1/models/orders", { learner: "naive-bayes" });
  await server.request("POST", "/v1/models/orders/learn", batchOf(0, 20));
  return server;
}

export function testClientFaults(broker: Broker): void {
  test("overlapping aborted transactions are not scored, and leave no lag", async () => {
    const deployment = newDeployment(broker, "aborts", 1);
    await deployment.createTopic("events", {});
    await deployment.withClient(async (kafka) => {
      const producers = await Promise.all(
        ["a", "b"].map((transactionalId) => openProducer(kafka, { transactionalId })),
      );
      const begin = async (producer, id) => {
        const transaction = await producers[producer].transaction();
        // The key of an abort marker.
        await transaction.send({
          topic: deployment.topic("events"),
          messages: [{ key: Buffer.alloc(4), ...event(id) }],
        });
        return transaction;
      };
      const [outer, inner] = [await begin(0, 1), await begin(1, 2)];
      await inner.abort();
      await outer.abort();
      await (await begin(0, 3)).commit();
      await (await begin(0, 4)).abort();
      const server = await startWithModel(deployment);
      // An event that comes before its model is a dead letter.
      const answers = async () => [
        ...(await deployment.read("predictions")),
        ...(await deployment.read("dead-letters")),
      ];
      await eventually(async () => expect(await answers()).not.toEqual([]));
      await (await begin(1, 5)).abort();
      await eventually(async () => {
        const groups = await deployment.withAdmin((admin) => admin.fetchOffsets({ groupId: "aborts.scorers" }));
        expect(groups[0].partitions[0].offset).toBe("10");
        expect(await metric(server, EVENT_LAG)).toBe(0);
      });
      expect((await answers()).map(({ value }) => JSON.parse(value).id)).toEqual([3]);
      await server.stop();
    });
  });

  test("an aborted batch commits nothing past a write that then fails", async () => {
    const deployment = newDeployment(broker, "order", 1);
    const topic = { name: deployment.topic("events") };
    await deployment.createTopic("events", {});
    await deployment.produce("events", [event(1)]);
    await deployment.withClient(async (kafka) => {
      const producer = await openProducer(kafka, { transactionalId: "order" });
      const member = createMember(kafka, "order");
      const skipped = new Promise((resolve) => {
        member.on(member.events.END_BATCH_PROCESS, ({ payload }) => payload.batchSize === 0 && resolve());
      });
      const write = async () => {
        const transaction = await producer.transaction();
        await transaction.send({ topic: topic.name, messages: [event(2)] });
        await transaction.abort();
        await skipped;
        throw new Error("not written");
      };
      const stop = new AbortController().signal;
      await expect(pipeline(member, topic, stop, async () => write)).rejects.toThrow("not written");
    });
    expect(await deployment.withAdmin((admin) => admin.fetchOffsets({ groupId: "order" }))).toEqual([]);
  });

  test("topics are created without segment settings where those are refused", async () => {
    const refusing = (prefix, isRefused) =>
      newDeployment(broker, prefix).withAdmin((admin) => {
        // A broker has no rule to refuse a setting by, but it does refuse a bad value.
        const createTopics = ({ topics: [topic], ...rest }) => {
          const configEntries = topic.configEntries.map((each) =>
            isRefused(each.name) ? { ...each, value: "?" } : each,
          );
          return admin.createTopics({ ...rest, topics: [{ ...topic, configEntries }] });
        };
        return openTopics({ ...admin, createTopics }, { prefix, partitions: 1 });
      });
    expect(await refusing("managed", (name) => name.startsWith("segment."))).toMatchObject({
      snapshots: { isCompacted: true },
      ids: { isCompacted: true },
      receipts: { partitions: 1 },
    });
    await expect(refusing("strict", () => true)).rejects.toThrow("topic strict.snapshots could not be created");
  });

  soakTest(
    "a batch of 150,000 events is scored",
    async () => {
      const deployment = newDeployment(broker, "large", 1);
      await deployment.createTopic("events", { "max.message.bytes": 2 ** 23 });
      const server = await startWithModel(deployment);
      const messages = Array.from({ length: 150_000 }, (_, id) => event(id));
      await deployment.withClient(async (kafka) => {
        // Not through a producer, whose time grows with the square of a batch.
        const topic = deployment.topic("events");
        const leader = await (await Reader.open(kafka, [{ name: topic }])).cluster.findBroker({ nodeId: "1" });
        const topicData = [{ topic, partitions: [{ partition: 0, messages }] }];
        await leader.produce({ topicData, compression: kafkajs.CompressionTypes.GZIP });
      });
      await eventually(async () => {
        const groups = await deployment.withAdmin((admin) => admin.fetchOffsets({ groupId: "large.scorers" }));
        expect(groups[0].partitions[0].offset).toBe("150000");
      });
      expect(await deployment.read("predictions")).toHaveLength(150_000);
      await server.stop();
    },
    180_000,
  );

  soakTest(
    "an offline partition of another topic stops neither labels nor a new replica",
    async () => {
      const deployment = newDeployment(broker, "offline", 1);
      const first = await startWithModel(deployment);
      const second = await Broker.start({ beside: broker });
      onTestFinished(() => second.remove());
      const topics = [{ topic: "unrelated", replicaAssignment: [{ partition: 0, replicas: [2] }] }];
      await eventually(() => deployment.withAdmin((admin) => admin.createTopics({ topics, waitForLeaders: false })));
      await second.kill();
      await eventually(async () => {
        const all = await deployment.withAdmin((admin) => admin.fetchTopicMetadata());
        expect(all.topics.find(({ name }) => name === "unrelated").partitions[0].leader).toBe(-1);
      });
      // The last creates its topics meanwhile.
      const servers = [first, await deployment.start(), await startWithModel(newDeployment(broker, "offline-new", 1))];
      for (const [at, server] of servers.entries()) {
        expect((await server.request("POST", "/v1/models/orders/learn", batchOf(100 + at, 1))).body.accepted).toBe(1);
      }
      expect((await first.request("GET", "/v1/models/orders")).body.learned).toBe(22);
      await Promise.all(servers.map((server) => server.stop()));
    },
    180_000,
  );
}
