import type { Batch, Kafka, KafkaMessage } from "kafkajs";
import { RowError } from "../../../features/row.js";
import { type Replica, ScoredBatch } from "../../engine/replica.js";
import { type ServedPrediction, ServiceError } from "../../service.js";
import { Appender } from "../broker/appender.js";
import { createMember, groupOf } from "../broker/group.js";
import type { JobContext } from "../broker/keep-running.js";
import { pipeline } from "../broker/pipeline.js";
import { type Outgoing, type Send, sizeOf } from "../broker/sending.js";
import type { Topic } from "../broker/topics.js";
import { deadLetter } from "../formats/dead-letter.js";
import { type Event, parseEvent } from "../formats/messages.js";
import { toJson } from "../formats/parse.js";
import { predictionWriter } from "../formats/prediction.js";
import { sendCommands } from "../formats/uploads.js";
import type { Replicas } from "./replicas.js";

/** A message of a batch, and what becomes of it. */
interface Slot {
  readonly message: KafkaMessage;
  prediction?: Outgoing;
  refusal?: string;
}

type Parsed = [slot: Slot, event: Event];

/** Predicts this process's share of the events topic. An offset is committed only after its answers are written. */
export class EventScorer {
  deadLetters = 0;

  /** `isCurrent` resolves to whether the replicas have all that is published about some models. */
  constructor(
    private readonly context: JobContext,
    private readonly replicas: Replicas,
    private readonly isCurrent: (models: string[]) => Promise<boolean>,
  ) {}

  async run(kafka: Kafka, stop: AbortSignal, cut: AbortSignal): Promise<void> {
    // Its own, so that labels from the routes do not queue behind predictions.
    const appender = new Appender(this.context.settings);
    cut.addEventListener("abort", () => appender.close());
    const member = createMember(kafka, groupOf(this.context.settings, "scorers"));
    await pipeline(member, this.context.topics.events, stop, (batch) => this.score(batch, appender.send));
  }

  /** Resolves to what writes the answers. */
  private async score({ partition, messages }: Batch, send: Send): Promise<() => Promise<void>> {
    const { topics } = this.context;
    const slots = messages.map((message): Slot => ({ message }));
    const scored: [model: string, batch: ScoredBatch][] = [];
    const byModel = parseByModel(slots);
    // A model that has just been created must not be taken for one that does not exist.
    if (!(await this.isCurrent([...byModel.keys()]))) throw new Error("the snapshots cannot be read to their end");
    for (const [model, events] of byModel) {
      const batch = this.predict(model, events);
      if (batch?.rows.length) scored.push([model, batch]);
    }
    const predictions: Outgoing[] = [];
    const letters: Outgoing[] = [];
    for (const { message, prediction, refusal } of slots) {
      if (prediction !== undefined) predictions.push(prediction);
      else letters.push(deadLetter(topics, topics.events, partition, message, refusal as string));
    }
    const answer = async (): Promise<void> => {
      if (predictions.length > 0)
        await send(topics.predictions, partition % topics.predictions.partitions, predictions);
      if (letters.length > 0) await send(topics["dead-letters"], 0, letters);
      this.deadLetters += letters.length;
    };
    return async () => {
      const logged = this.logRows(scored, send);
      // Feedback on a prediction must follow its row in the log. Nothing depends on a sample.
      if (!scored.every(([, batch]) => isSample(batch))) await logged;
      await Promise.all([logged, answer()]);
    };
  }

  /** If this fails, the events are scored again. */
  private async logRows(scored: [model: string, batch: ScoredBatch][], send: Send): Promise<void> {
    const commands = scored.map(([model, batch]): [string, Buffer] => [model, Buffer.from(toJson(batch.command))]);
    const endOf = await sendCommands(send, this.context.topics, commands).catch((error: unknown) => {
      for (const [, batch] of scored) batch.position = 0;
      throw error;
    });
    for (const [model, batch] of scored) batch.position = endOf(model);
  }

  /** Fills the slots, and returns what the trainer must hear of. */
  private predict(model: string, events: Parsed[]): ScoredBatch | undefined {
    let replica: Replica;
    try {
      replica = this.replicas.recent(model);
    } catch (error) {
      if (!(error instanceof ServiceError)) throw error;
      for (const [slot] of events) slot.refusal = (error as Error).message;
      return undefined;
    }
    const write = predictionWriter(model, replica.manifest.modelVersion);
    const batch = new ScoredBatch(replica.manifest.since);
    scoreEach(replica, events, batch).forEach((answer, at) => {
      const [slot, { id }] = events[at];
      if (answer instanceof RowError) {
        slot.refusal = answer.reason;
        return;
      }
      const prediction = { key: slot.message.key, value: write(id, answer) };
      slot.refusal = whyUnfit(prediction, this.context.topics.predictions);
      if (slot.refusal === undefined) slot.prediction = prediction;
    });
    return batch;
  }
}

function isSample({ events, ids }: ScoredBatch): boolean {
  return events.length === 0 && ids.every((id) => id === null);
}

/** A broker would refuse the whole batch for it, again and again. */
function whyUnfit(prediction: Outgoing, { name, maxBytes, isCompacted }: Topic): string | undefined {
  if (isCompacted && prediction.key === null) return `it has no key, which the compacted topic ${name} needs`;
  return sizeOf(prediction) > maxBytes ? `its prediction is over the limit on a message in ${name}` : undefined;
}

function parseByModel(slots: Slot[]): Map<string, Parsed[]> {
  const byModel = new Map<string, Parsed[]>();
  for (const slot of slots) {
    try {
      const event = parseEvent(slot.message.value);
      if (!byModel.has(event.model)) byModel.set(event.model, []);
      byModel.get(event.model)?.push([slot, event]);
    } catch (error) {
      if (!(error instanceof ServiceError)) throw error;
      slot.refusal = error.message;
    }
  }
  return byModel;
}

/** All at once, or one by one if any is refused. */
function scoreEach(replica: Replica, events: Parsed[], batch: ScoredBatch): (ServedPrediction | RowError)[] {
  const rows = events.map(([, { row }]) => row);
  const ids = events.map(([, { id, remember = true }]) => (remember ? id : undefined));
  try {
    return replica.score(rows, ids, false, batch);
  } catch (error) {
    if (!(error instanceof RowError)) throw error;
    return events.length === 1 ? [error] : events.flatMap((one) => scoreEach(replica, [one], batch));
  }
}
