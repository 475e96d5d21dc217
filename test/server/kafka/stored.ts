import { PartitionModels } from "../../../src/server/kafka/training/partition-models.js";

const topic = (name, maxBytes) => ({ name, partitions: 1, maxBytes, isCompacted: true });
export const topicsOf = (maxBytes) =>
  Object.fromEntries(["labels", "snapshots", "ids"].map((name) => [name, topic(name, maxBytes)]));

export const asRead = ({ key, value, headers = {} }) => ({
  key: Buffer.from(key),
  value: value && Buffer.from(value),
  headers,
});

/** A trainer's models, from the messages of its two compacted topics. */
export async function restored(topics, stored) {
  const models = new PartitionModels(topics);
  await models.restore({ readAll: ({ name }) => stored[name].map(asRead) }, 0);
  return models;
}

export const compacted = (messages) =>
  messages.filter(
    ({ key, value }, at) => value !== null && messages.findLastIndex((other) => other.key === key) === at,
  );

/** What a trainer writes at `offset`, but for the versions' saves. */
export async function checkpointOf(models, offset) {
  await models.uploadVersions(async () => ({ partition: 0, key: "k", first: 0, last: 1, parts: 1 }));
  return models.checkpoint({ ...models.stored, offset });
}
