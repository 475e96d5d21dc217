import { createRequire } from "node:module";
import kafkajs from "kafkajs";
import { expect, onTestFinished, test, vi } from "vitest";
import { createClient } from "../../../src/server/kafka/broker/client.js";

// Faults of kafkajs and its codecs, on the bytes that a broker would send. test/kafka/client-faults.ts uses a real one.

const inside = (path) => createRequire(import.meta.url)(`kafkajs/src/${path}`);
const Encoder = inside("protocol/encoder");
const { requests } = inside("protocol/requests");

// As in a program that has fetched before it calls `serve`.
inside("protocol/requests/fetch/v11/response");
createClient({ brokers: [], prefix: "test" }, new AbortController().signal);

async function answer(request, version, asked, { buffer }) {
  const { response } = requests[request].protocol({ version })(asked);
  return response.parse(await response.decode(buffer));
}

test("a partition without a leader fails only a request that names its topic", async () => {
  const LEADER_NOT_AVAILABLE = 5;
  const partition = new Encoder().writeInt16(LEADER_NOT_AVAILABLE).writeInt32(0).writeInt32(-1);
  partition.writeArray([2]).writeArray([]).writeArray([2]);
  const topic = new Encoder().writeInt16(0).writeString("other").writeBoolean(false).writeArray([partition]);
  const bytes = new Encoder().writeInt32(0).writeArray([]).writeString("cluster").writeInt32(1).writeArray([topic]);
  expect((await answer("Metadata", 6, { topics: [] }, bytes)).topicMetadata).toMatchObject([{ topic: "other" }]);
  await expect(answer("Metadata", 6, { topics: ["other"] }, bytes)).rejects.toThrow("no leader");
});

async function batchOf(count) {
  const record = inside("protocol/recordBatch/record/v0")({ value: "x" });
  return (await inside("protocol/recordBatch/v0").RecordBatch({ records: new Array(count).fill(record) })).buffer;
}

/** How many messages are decoded from each partition's bytes. */
async function countsIn(...partitions) {
  const encoded = partitions.map((records, at) => {
    const head = new Encoder().writeInt32(at).writeInt16(0).writeInt64(0).writeInt64(0).writeInt64(0);
    return head.writeArray([]).writeInt32(-1).writeBytes(records);
  });
  const topic = new Encoder().writeString("events").writeArray(encoded);
  const bytes = new Encoder().writeInt32(0).writeInt16(0).writeInt32(0).writeArray([topic]);
  const { responses } = await answer("Fetch", 11, { topics: [] }, bytes);
  return responses[0].partitions.map(({ messages }) => messages.length);
}

test("a batch of 150,000 records is decoded", async () => {
  expect(await countsIn(await batchOf(150_000))).toEqual([150_000]);
});

test("a batch that is cut short at any byte is left for the next fetch", async () => {
  const batch = await batchOf(2);
  for (let length = 0; length < batch.length; length++) {
    const cut = Buffer.concat([batch, batch, batch.subarray(0, length)]);
    expect(await countsIn(cut, Buffer.alloc(0), null, batch)).toEqual([4, 0, 0, 2]);
  }
});

test("an idle connection sets no timer, and a throttled one still sends", () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const RequestQueue = inside("network/requestQueue");
  const queue = new RequestQueue({ logger: { debug: () => undefined } });
  const sendRequest = vi.fn();
  queue.maybeThrottle(100);
  queue.push({ entry: { correlationId: 1, resolve: () => undefined }, expectResponse: true, sendRequest });
  expect(sendRequest).not.toHaveBeenCalled();
  vi.advanceTimersByTime(100);
  expect(sendRequest).toHaveBeenCalledOnce();
  queue.fulfillRequest({ correlationId: 1 });
  expect(vi.getTimerCount()).toBe(0);
});

// From the reference `lz4` program, with -B4 -BX, and with -BX --content-size --no-frame-crc.
test.each([
  [
    "a compressed block and a stored one",
    `${"abcdefgh".repeat(8_192)}tail`,
    "BCJNGHRAvRIBAACPYWJjZGVmZ2gIAP/////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////gUGRlZmdowbSE+AQAAIB0YWlsFdeGzwAAAADDCwAO",
  ],
  ["a content size", "tail", "BCJNGHhABAAAAAAAAACgBAAAgHRhaWwV14bPAAAAAA=="],
])("LZ4 with block checksums is read, with %s", async (_, text, frame) => {
  const codec = kafkajs.CompressionCodecs[kafkajs.CompressionTypes.LZ4]();
  expect(String(await codec.decompress(Buffer.from(frame, "base64")))).toBe(text);
});
