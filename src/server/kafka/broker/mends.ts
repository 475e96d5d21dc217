import { createRequire } from "node:module";
import { type FetchedPartition, hideAborted } from "./aborted.js";

// Faults of kafkajs that no option reaches. They are mended inside it, which is why package.json pins its version.
// A program that calls `serve` may share the module, so no mend changes anything that worked.

const require = createRequire(import.meta.url);
const inside = (path: string): string => require.resolve(`kafkajs/src/${path}`);

let isMended = false;

export function mendKafkajs(): void {
  if (isMended) return;
  isMended = true;
  restWhenIdle();
  decodeLargeBatches();
  // Without a topic it asks about all, and would fail if any partition of any had no leader.
  replaceParser<{ topics: string[] }, unknown>("metadata", (data, parse, { topics }) =>
    topics.length === 0 ? data : parse(data),
  );
  // Its consumer takes aborted transactions to be listed as they began, but a broker lists them as they ended.
  replaceParser<unknown, { responses: { partitions: FetchedPartition[] }[] }>("fetch", (data, parse) => {
    for (const { partitions } of data.responses) partitions.forEach(hideAborted);
    return parse(data);
  });
}

/** Each connection would look at its empty queue every millisecond. Whatever joins the queue sets the timer again. */
function restWhenIdle(): void {
  type Queue = { pending: unknown[]; scheduleCheckPendingRequests(): void };
  const queue: Queue = require(inside("network/requestQueue")).prototype;
  const schedule = queue.scheduleCheckPendingRequests;
  queue.scheduleCheckPendingRequests = function (this: Queue) {
    if (this.pending.length > 0) schedule.call(this);
  };
}

interface Decoder {
  readonly buffer: Buffer;
  readonly offset: number;
  readInt32(): number;
  forward(bytes: number): void;
}

/** A batch starts with its offset and its length, and has its format's number at the same place in every format. */
const BATCH = { lengthAt: 8, head: 12, formatAt: 16, format: 2 };

/** It would pass all the records of a batch as the arguments of one call, which overflows the stack. */
function decodeLargeBatches(): void {
  const path = inside("protocol/requests/fetch/v4/decodeMessages");
  const decodeAny: (decoder: Decoder) => Promise<unknown[]> = require(path);
  const decodeBatch: (decoder: Decoder) => Promise<{ records: unknown[] }> = require(
    inside("protocol/recordBatch/v0/decoder"),
  );
  (require.cache[path] as NodeJS.Module).exports = async (decoder: Decoder): Promise<unknown[]> => {
    const { buffer } = decoder;
    if (buffer[decoder.offset + 4 + BATCH.formatAt] !== BATCH.format) return decodeAny(decoder);
    const end = Math.max(0, decoder.readInt32()) + decoder.offset;
    const records: unknown[] = [];
    while (decoder.offset + BATCH.head <= end) {
      // The last batch may be cut short by the limit on a fetch.
      if (decoder.offset + BATCH.head + buffer.readInt32BE(decoder.offset + BATCH.lengthAt) > end) break;
      for (const record of (await decodeBatch(decoder)).records) records.push(record);
    }
    decoder.forward(end - decoder.offset);
    return records;
  };
  // Any of these that is loaded already holds the old function. kafkajs loads them again when it next fetches.
  for (let version = 4; version <= 11; version++) {
    delete require.cache[inside(`protocol/requests/fetch/v${version}/response`)];
  }
}

/** Wraps the step that checks the decoded answers to one kind of request, in all its versions. */
function replaceParser<Asked, Data>(
  request: string,
  replacement: (data: Data, parse: (data: Data) => unknown, asked: Asked) => unknown,
): void {
  type Protocol = (version: unknown) => (asked: Asked) => { response: { parse(data: Data): unknown } };
  const definition: { protocol: Protocol } = require(inside(`protocol/requests/${request}`));
  const { protocol } = definition;
  definition.protocol = (version) => (asked) => {
    const { response, ...rest } = protocol(version)(asked);
    return { ...rest, response: { ...response, parse: async (data) => replacement(data, response.parse, asked) } };
  };
}
