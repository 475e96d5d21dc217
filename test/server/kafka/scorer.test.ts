import { once } from "node:events";
import { createServer } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { EventScorer } from "../../../src/server/kafka/serving/scorer.js";

/** A client whose consumer hands over one message that is no event, so that a dead letter must be written. */
const withOneMessage = {
  consumer: () => ({
    events: {},
    on() {},
    connect() {},
    subscribe() {},
    disconnect() {},
    run: ({ eachBatch }) =>
      eachBatch({
        batch: { partition: 0, messages: [{ offset: "0", value: Buffer.from("{") }], lastOffset: () => "0" },
      }),
  }),
};

test("a scorer that is cut off gives up a write that a frozen broker never answers", async () => {
  const connections = [];
  const frozen = createServer((socket) => connections.push(socket.on("error", () => undefined)));
  onTestFinished(() => {
    for (const socket of connections) socket.destroy();
    frozen.close();
  });
  await once(frozen.listen(0, "127.0.0.1"), "listening");
  const settings = { brokers: [`127.0.0.1:${frozen.address().port}`], prefix: "test" };
  const topic = { name: "any", partitions: 1, maxBytes: 2 ** 20 };
  const topics = { events: topic, "dead-letters": topic };
  const scorer = new EventScorer({ settings, topics, log() {} }, undefined, async () => true);

  const [stop, cut] = [new AbortController(), new AbortController()];
  const running = scorer.run(withOneMessage, stop.signal, cut.signal);
  await once(frozen, "connection");
  stop.abort();
  cut.abort();
  await expect(running).rejects.toThrow(/aborted/);
  expect(connections).toHaveLength(1);
});
