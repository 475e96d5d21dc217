import { setImmediate as nextTurn } from "node:timers/promises";
import type { Kafka, Producer } from "kafkajs";
import { isAdministration, type Outcome, refusalOf } from "../../engine/commands.js";
import { openProducer } from "../broker/client.js";
import { groupOf } from "../broker/group.js";
import type { JobContext } from "../broker/keep-running.js";
import { Reader, type StoredMessage } from "../broker/reader.js";
import { type Outgoing, type Send, sendingThrough, sizeOf } from "../broker/sending.js";
import { homeOf } from "../broker/topics.js";
import { deadLetter } from "../formats/dead-letter.js";
import { type Command, parseCommand, parseModelKey } from "../formats/messages.js";
import { invalid, toJson } from "../formats/parse.js";
import { positionOf } from "../formats/snapshots.js";
import { getUpload, putUpload, sendCommands } from "../formats/uploads.js";
import { LabelCursor } from "./label-cursor.js";
import { Pace } from "./pace.js";
import { PartitionModels, type Ready } from "./partition-models.js";

export interface TrainerContext extends JobContext {
  /** Outside any transaction. */
  readonly send: Send;
  countDeadLetters(count: number): void;
}

const POLL_MILLISECONDS = 500;
/** The thread's heartbeats and other partitions get a turn this often. */
const TURN_MILLISECONDS = 20;
/** Messages to pass on that force a checkpoint. */
const HELD_BYTES = 16 * 2 ** 20;

/** Trains the models of one partition until `stop`. After a failure nothing that it holds can be trusted. */
export async function trainPartition(
  kafka: Kafka,
  context: TrainerContext,
  partition: number,
  stop: AbortSignal,
): Promise<void> {
  const { labels, uploads, snapshots, ids } = context.topics;
  const transactionalId = `${context.settings.prefix}.trainer-${partition}`;
  const producer = await openProducer(kafka, { transactionalId, transactionTimeout: 300_000 });
  // The first transaction claims the id: the broker ends an earlier owner's open transaction, and refuses its later ones.
  await (await producer.transaction()).abort();
  const reader = await Reader.open(kafka, [labels, uploads, snapshots, ids]);
  const models = new PartitionModels(context.topics);
  try {
    await models.restore(reader, partition);
    for (const failure of models.failures) context.log("error", failure);
    context.log("info", "training", { partition, offset: models.stored.offset });
    await new PartitionTrainer(context, partition, producer, reader, models).run(stop);
  } finally {
    models.dispose();
  }
}

class PartitionTrainer {
  private readonly cursor: LabelCursor;
  private readonly pace = new Pace();
  /** These go out with the next checkpoint, and so exactly once. */
  private commands: [model: string, command: Buffer][] = [];
  private deadLetters: Outgoing[] = [];
  private heldBytes = 0;
  private isUrgent = false;
  /** Models whose "expire" is on its way through the log. */
  private readonly expiring = new Set<string>();
  private receipts: [token: string, outcome: Outcome][] = [];

  constructor(
    private readonly context: TrainerContext,
    private readonly partition: number,
    private readonly producer: Producer,
    private readonly reader: Reader,
    private readonly models: PartitionModels,
  ) {
    this.cursor = new LabelCursor(models.stored, partition, reader, context);
  }

  async run(stop: AbortSignal): Promise<void> {
    if (await this.cursor.mend()) await this.checkpoint();
    while (!stop.aborted) {
      await this.learnSome(stop);
      if (stop.aborted) return;
      this.askToExpire();
      const isDue = this.hasChanges && (this.pace.wait === 0 || this.isUrgent || this.heldBytes > HELD_BYTES);
      if (isDue) await this.checkpoint();
      this.sendReceipts(isDue ? positionOf(this.models.stored) : undefined);
    }
  }

  private get hasChanges(): boolean {
    return this.cursor.progress.offset > this.models.stored.offset || this.commands.length > 0;
  }

  private async learnSome(stop: AbortSignal): Promise<void> {
    const wait = Math.min(POLL_MILLISECONDS, this.hasChanges ? this.pace.wait : POLL_MILLISECONDS);
    const { offset } = this.cursor.progress;
    const { messages, next } = await this.reader.fetch(this.context.topics.labels, this.partition, offset, wait);
    let turnStarted = performance.now();
    for (const message of messages) {
      await this.take(message);
      if (performance.now() - turnStarted < TURN_MILLISECONDS) continue;
      await nextTurn();
      if (stop.aborted) return;
      turnStarted = performance.now();
    }
    this.cursor.moveTo(next);
  }

  private async take(message: StoredMessage): Promise<void> {
    const position = this.cursor.pass(message);
    let command: Command | undefined;
    let outcome: Outcome;
    try {
      const name = parseModelKey(message.key);
      if (message.value !== null && homeOf(name, this.context.topics.labels) !== this.partition) {
        return this.enqueue(name, message.value);
      }
      command = await this.unwrap(parseCommand(message.value));
      if (command.type === "expire" || command.type === "delete") this.expiring.delete(name);
      outcome = this.models.apply(name, await this.complete(command), position, message.time);
    } catch (error) {
      outcome = refusalOf(error);
    }
    this.isUrgent ||= command !== undefined && isAdministration(command);
    if (command?.receipt !== undefined) this.receipts.push([command.receipt, outcome]);
    const cause = whyRefused(command, outcome);
    if (cause === undefined) return;
    const letter = deadLetter(this.context.topics, this.context.topics.labels, this.partition, message, cause);
    this.deadLetters.push(letter);
    this.heldBytes += sizeOf(letter);
  }

  private async unwrap(command: Command): Promise<Command> {
    if (command.type !== "large") return command;
    return parseCommand(await getUpload(this.reader, this.context.topics, command.upload));
  }

  private async complete(command: Command): Promise<Ready> {
    if (command.type === "large") throw invalid("an upload points to another");
    if (command.type !== "install") return command;
    return { ...command, save: await getUpload(this.reader, this.context.topics, command.upload) };
  }

  private enqueue(model: string, command: Buffer): void {
    this.commands.push([model, command]);
    this.heldBytes += command.length;
  }

  /** The time goes through the log, behind any feedback that is there already, so that a replay sees the same. */
  private askToExpire(): void {
    const time = Date.now();
    for (const name of this.models.withExpiredRows(time).filter((each) => !this.expiring.has(each))) {
      this.expiring.add(name);
      this.enqueue(name, Buffer.from(toJson({ type: "expire", time })));
    }
  }

  private async checkpoint(): Promise<void> {
    const { context, partition, commands, deadLetters } = this;
    const { progress } = this.cursor;
    const { topics } = context;
    const started = performance.now();
    await this.models.uploadVersions((model, save) => putUpload(context.send, topics, model, save));
    const { snapshots, ids } = this.models.checkpoint(progress);
    const transaction = await this.producer.transaction();
    const send = sendingThrough(transaction);
    await send(topics.ids, partition, ids);
    await send(topics.snapshots, partition, snapshots);
    await send(topics["dead-letters"], 0, deadLetters);
    await sendCommands(send, topics, commands);
    // Only for Kafka's own tools, to show the lag. A trainer starts from the offset in the checkpoint.
    await transaction.sendOffsets({
      consumerGroupId: groupOf(context.settings, "trainers"),
      topics: [{ topic: topics.labels.name, partitions: [{ partition, offset: `${progress.offset}` }] }],
    });
    await transaction.commit();
    if (deadLetters.length > 0) context.countDeadLetters(deadLetters.length);
    this.commands = [];
    this.deadLetters = [];
    this.heldBytes = 0;
    this.isUrgent = false;
    this.pace.spent(
      performance.now() - started,
      snapshots.reduce((bytes, message) => bytes + sizeOf(message), 0),
    );
  }

  /** They need no transaction, since any trainer would send the same. One that is lost leaves a reply "pending". */
  private sendReceipts(published: number | undefined): void {
    const { receipts } = this.context.topics;
    const messages = this.receipts
      .splice(0)
      .map(([key, outcome]) => ({ key, value: toJson({ ...outcome, published }) }))
      .filter(({ value }) => Buffer.byteLength(value) <= receipts.maxBytes);
    if (messages.length > 0) this.context.send(receipts, 0, messages).catch(() => undefined);
  }
}

/** The cause of a dead letter, if one is due. A caller that waits for a receipt is told the lesser faults by it. */
function whyRefused(command: Command | undefined, { error, unknown = [] }: Outcome): string | undefined {
  const isAwaited = command?.receipt !== undefined;
  if (error !== undefined) {
    if (isAwaited && isAdministration(command)) return undefined;
    return error.row === undefined ? error.message : `row ${error.row}: ${error.message}`;
  }
  if (isAwaited || command?.type !== "feedback" || unknown.length === 0) return undefined;
  return `the rest were learned, but these ids are unknown: ${JSON.stringify(unknown.map((at) => command.ids[at]))}`;
}
