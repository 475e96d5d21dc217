import { afterAll, expect, vi } from "vitest";
import { Broker } from "../../scripts/kafka/broker.js";
import { Classifier } from "../../src/index.js";
import { createClient, openProducer } from "../../src/server/kafka/broker/client.js";
import { Reader } from "../../src/server/kafka/broker/reader.js";
import { startServer } from "../server/running.js";

// These brokers do not live long enough to repay the optimising compiler.
process.env.JAVA_TOOL_OPTIONS = `${process.env.JAVA_TOOL_OPTIONS ?? ""} -XX:TieredStopAtLevel=1`;

export const eventually = (check) => vi.waitFor(check, { timeout: 90_000, interval: 200 });

/** Removed when the test file ends. */
export async function startBroker(options) {
  const broker = await Broker.start(options);
  afterAll(() => broker.remove());
  return broker;
}

/** The servers, and a user's clients, of one prefix. */
export function newDeployment(broker, prefix, partitions = 3) {
  const topic = (role) => `${prefix}.${role}`;
  /** A client of its own each time, so that none outlives a broker. */
  const withClient = async (use) => {
    const cut = new AbortController();
    try {
      return await use(createClient({ brokers: [broker.address()], prefix: "test" }, cut.signal));
    } finally {
      cut.abort();
    }
  };
  const withAdmin = (use) =>
    withClient(async (kafka) => {
      const admin = kafka.admin();
      await admin.connect();
      return use(admin);
    });
  const encode = ({ value, ...rest }) => ({
    ...rest,
    value: value === null || typeof value === "string" || Buffer.isBuffer(value) ? value : JSON.stringify(value),
  });
  return {
    topic,
    withClient,
    withAdmin,
    encode,
    start: (flags = [], env = {}) =>
      startServer({
        dir: null,
        flags: ["--kafka", broker.address(), "--kafka-prefix", prefix, "--kafka-partitions", `${partitions}`, ...flags],
        env,
      }),
    createTopic: (role, config, numPartitions = partitions) => {
      const configEntries = Object.entries(config).map(([name, value]) => ({ name, value: `${value}` }));
      const topics = [{ topic: topic(role), numPartitions, configEntries }];
      return withAdmin((admin) => admin.createTopics({ topics, waitForLeaders: false }));
    },
    produce: (role, messages) =>
      withClient(async (kafka) => {
        const producer = await openProducer(kafka, { idempotent: true });
        await producer.send({ topic: topic(role), messages: messages.map(encode) });
      }),
    /** Every committed message, partition by partition. */
    read: (role) =>
      withClient(async (kafka) => {
        const own = { name: topic(role) };
        const reader = await Reader.open(kafka, [own]);
        const count = role === "dead-letters" ? 1 : partitions;
        const all = [];
        for (let partition = 0; partition < count; partition++) {
          for await (const { key, value, headers, offset } of reader.readAll(own, partition)) {
            const texts = Object.fromEntries(Object.entries(headers).map(([name, text]) => [name, String(text)]));
            all.push({ partition, offset, key: key?.toString(), value: value?.toString(), headers: texts });
          }
        }
        return all;
      }),
  };
}

export async function metric(server, series) {
  const { body } = await server.request("GET", "/metrics");
  const line = body.split("\n").find((each) => each.startsWith(`skewstream_${series} `));
  return line === undefined ? undefined : Number(line.split(" ").at(-1));
}

/** The one of these servers that trains a partition. */
export const trainerOf = (servers, partition) =>
  eventually(async () => {
    const values = await Promise.all(
      servers.map((server) => metric(server, `kafka_training{partition="${partition}"}`)),
    );
    expect(values.filter(Boolean)).toHaveLength(1);
    return servers[values.findIndex(Boolean)];
  });

export const rowOf = (n) => ({ amount: (n * 7919) % 1000, shop: `shop-${n % 7}`, n });
export const labelOf = (n) => (rowOf(n).amount > 850 ? "fraud" : "fine");

/** The body of a request to learn these orders. */
export function batchOf(first, count) {
  const ids = Array.from({ length: count }, (_, at) => first + at);
  return { rows: ids.map(rowOf), labels: ids.map(labelOf), ids };
}

/** The save of a model that has learned these batches in one process, and observed those without labels. */
export function trainedOn(options, batches) {
  const model = new Classifier(options);
  for (const { rows, labels, weights } of batches) {
    if (labels) model.learnMany(rows, labels, { weights });
    else model.observe(rows);
  }
  const bytes = model.save();
  model.dispose();
  return bytes;
}

export const areEqual = (one, other) => Buffer.compare(one, other) === 0;
