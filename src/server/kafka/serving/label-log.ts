import { randomUUID } from "node:crypto";
import type { Kafka } from "kafkajs";
import { type Backlog, WriteBacklogs } from "../../engine/backlog.js";
import { unlessRefused } from "../../engine/commands.js";
import { ServiceError } from "../../service.js";
import { causeOf } from "../broker/client.js";
import { answeredWithin, within } from "../broker/deadlines.js";
import { Reader } from "../broker/reader.js";
import type { Send } from "../broker/sending.js";
import type { Topics } from "../broker/topics.js";
import type { Order, Receipt, Upload } from "../formats/messages.js";
import { toJson } from "../formats/parse.js";
import { putUpload, sendCommands } from "../formats/uploads.js";
import type { Watch } from "./watch.js";

const WRITE_MILLISECONDS = 10_000;
const SLOWEST_BYTES_PER_MILLISECOND = 2_000;

/** Writes the routes' commands to the labels topic, and hears from their trainers what came of them. */
export class LabelLog {
  readonly writing = new WriteBacklogs("writing to Kafka");
  private readonly awaited = new Map<string, (outcome: Receipt) => void>();
  private readonly positions = [0];

  constructor(
    private readonly topics: Topics,
    private readonly send: Send,
    private readonly watch: Watch,
  ) {}

  async skipOldReceipts(kafka: Kafka): Promise<void> {
    const { receipts } = this.topics;
    this.positions[0] = await (await Reader.open(kafka, [receipts])).edge(receipts, 0, "end");
  }

  async followReceipts(kafka: Kafka, stop: AbortSignal): Promise<void> {
    const { receipts } = this.topics;
    const reader = await Reader.open(kafka, [receipts]);
    await reader.follow(receipts, this.positions, stop, ({ messages }) => {
      for (const { key, value } of messages) this.awaited.get(String(key))?.(JSON.parse(String(value)));
    });
  }

  /** Resolves, once Kafka has it, to an offset past it. */
  async append(model: string, order: Order): Promise<number> {
    const command = Buffer.from(toJson(order));
    const rows = "labels" in order ? order.labels.length : "rows" in order ? order.rows.length : 1;
    const endOf = await this.write(this.writing.of(order), rows, command.length, () =>
      sendCommands(this.send, this.topics, [[model, command]]),
    );
    return endOf(model);
  }

  /** Throws what the trainer refused it with. It is undefined if Kafka has the command, but no trainer answers in time. */
  async ask(model: string, order: Order, milliseconds: number): Promise<Receipt | undefined> {
    const receipt = randomUUID();
    const answer = new Promise<Receipt>((resolve) => this.awaited.set(receipt, resolve));
    try {
      await this.append(model, { ...order, receipt });
      const outcome = await within(milliseconds, answer);
      return outcome && unlessRefused(outcome);
    } finally {
      this.awaited.delete(receipt);
    }
  }

  upload(model: string, bytes: Uint8Array): Promise<Upload> {
    return this.write(this.writing.labels, 1, bytes.length, () => putUpload(this.send, this.topics, model, bytes));
  }

  private async write<Result>(
    backlog: Backlog,
    rows: number,
    bytes: number,
    start: () => Promise<Result>,
  ): Promise<Result> {
    if (!this.watch.isReachable) throw new ServiceError("unavailable", "Kafka cannot be reached; nothing was written");
    backlog.refuseIfFull();
    const writing = backlog.during(rows, bytes, start());
    try {
      return await answeredWithin(WRITE_MILLISECONDS + bytes / SLOWEST_BYTES_PER_MILLISECOND, writing);
    } catch (error) {
      throw new ServiceError("unavailable", `Kafka may or may not have this; send it again (${causeOf(error)})`);
    }
  }
}
