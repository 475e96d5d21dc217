import { randomUUID } from "node:crypto";
import type { Reader } from "../broker/reader.js";
import { type Outgoing, type Send, splitToFit } from "../broker/sending.js";
import { homeOf, type Topics } from "../broker/topics.js";
import type { Upload } from "./messages.js";
import { invalid, toJson } from "./parse.js";

// Bytes past the broker's limit go in parts to a topic of their own, and one message in the log points to them. So a
// command is in the log whole or not at all.

export async function putUpload(send: Send, topics: Topics, model: string, bytes: Uint8Array): Promise<Upload> {
  const partition = homeOf(model, topics.labels);
  const key = randomUUID();
  // Others may write in between, so an empty message marks a place before the first part.
  const first = await send(topics.uploads, partition, [{ key, value: null }]);
  const parts = splitToFit(bytes, topics.uploads).map((value): Outgoing => ({ key, value }));
  return { partition, key, first, last: await send(topics.uploads, partition, parts), parts: parts.length };
}

export async function getUpload(reader: Reader, { uploads }: Topics, upload: Upload): Promise<Buffer> {
  const { partition, key, first, last } = upload;
  const isGone = invalid(`its upload is not in ${uploads.name}; retention may have deleted it`);
  if (partition >= uploads.partitions) throw isGone;
  const start = await reader.edge(uploads, partition, "start");
  const { end } = await reader.fetch(uploads, partition, await reader.edge(uploads, partition, "end"), 0);
  if (last >= end) throw isGone;
  const parts: Buffer[] = [];
  for (let at = Math.max(first, start); at <= last; ) {
    const { messages, next } = await reader.fetch(uploads, partition, at);
    for (const message of messages) if (message.value && message.key?.toString() === key) parts.push(message.value);
    at = next;
  }
  if (parts.length !== upload.parts) throw isGone;
  return Buffer.concat(parts);
}

/** Appends commands of any size to their models' logs, each model's in order. Resolves to an offset past each model's. */
export async function sendCommands(
  send: Send,
  topics: Topics,
  commands: readonly [model: string, command: Buffer][],
): Promise<(model: string) => number> {
  const byPartition = new Map<number, Outgoing[]>();
  for (const [model, command] of commands) {
    const fits = command.length <= topics.labels.maxBytes;
    const value = fits ? command : toJson({ type: "large", upload: await putUpload(send, topics, model, command) });
    const home = homeOf(model, topics.labels);
    const messages = byPartition.get(home) ?? [];
    messages.push({ key: model, value });
    byPartition.set(home, messages);
  }
  const ends: number[] = [];
  for (const [partition, messages] of byPartition)
    ends[partition] = 1 + (await send(topics.labels, partition, messages));
  return (model) => ends[homeOf(model, topics.labels)];
}
