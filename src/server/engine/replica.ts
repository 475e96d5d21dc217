import type { ReadEvent } from "../../events/event-reader.js";
import { explainEvent } from "../../events/explanation.js";
import { saltOf } from "../../features/keys.js";
import type { Label, Row } from "../../features/row.js";
import { sum } from "../../math/arithmetic.js";
import { scramble } from "../../math/scramble.js";
import type { Id, ServedPrediction } from "../service.js";
import type { Scores } from "./commands.js";
import { HostedMachine } from "./hosted-machine.js";
import type { Manifest } from "./manifest.js";

/** Of a plain model's rows without ids, this many are logged in this time, to be observed. The rest are skipped. */
const SAMPLED_ROWS = 256;
const SAMPLE_MILLISECONDS = 250;
/** While no trainer runs, it lets go of the oldest events, which may then be missing from its history for a time. */
const LONGEST_TAIL = 200_000;

/** Rows that a replica has scored, on their way to the log. */
export class ScoredBatch {
  readonly rows: Row[] = [];
  readonly ids: (Id | null)[] = [];
  readonly predicted: (Label | null)[] = [];
  readonly standsFor: number[] = [];
  readonly codes: string[] = [];
  readonly events: ReadEvent[] = [];
  readonly time = Date.now();
  /** Where it is in the log, once that is known. If it could not be written, any later model may do without it. */
  position = Infinity;

  constructor(readonly since: number) {}

  get command(): Scores & { type: "remember" } {
    const { rows, ids, predicted, standsFor, codes, since, time } = this;
    const audit = standsFor.some((count) => count > 1) ? { standsFor } : {};
    return { type: "remember", rows, ids, predicted, time, ...audit, ...(codes.length > 0 ? { codes, since } : {}) };
  }
}

/**
 * The copy of a model that a process predicts with. Its history is that of the trainer when the copy was made, with the
 * events that this process has scored since.
 */
export class Replica {
  readonly counters = { predictedRows: 0, acceptedLabels: 0 };
  /** Set by `load`, as is `manifest`. It may be disposed of at the next turn of the event loop. */
  hosted!: HostedMachine;
  manifest!: Manifest;
  loadedAt = 0;
  private positive: Label | null = null;
  /** The batches whose events the trainer's history may lack. */
  private tail: ScoredBatch[] = [];
  private tailEvents = 0;
  private sample = { time: 0, rows: 0 };

  /** `position` is how much of the log the save covers. */
  load(manifest: Manifest, save: Uint8Array, position: number): this {
    const hosted = HostedMachine.load(save, true);
    this.tail = this.tail.filter((batch) => batch.since === manifest.since && batch.position > position);
    for (const { events, time } of this.tail) {
      hosted.advance(time);
      for (const event of events) hosted.machine.join(event);
    }
    hosted.machine.collect();
    this.tailEvents = sum(this.tail.map(({ events }) => events.length));
    this.hosted?.dispose();
    [this.hosted, this.manifest, this.loadedAt] = [hosted, manifest, performance.now()];
    this.positive = hosted.machine.model.status().positive;
    return this;
  }

  /** Throws what the trainer would, as far as this copy can tell. */
  check({ rows, labels, weights }: { rows?: readonly Row[]; labels: readonly Label[]; weights?: unknown }): void {
    const { checks } = this.hosted;
    if (rows !== undefined) checks.events(rows);
    checks.labels(labels, labels.length, "labels");
    checks.weights(weights, labels.length, "labels");
  }

  /** It changes nothing, not even history. */
  predict(rows: readonly Row[], explain: boolean): ServedPrediction[] {
    const { machine, checks, isPlain } = this.hosted;
    const { model } = machine;
    let predictions: ServedPrediction[];
    if (isPlain) {
      // Predicting first refuses a bad row by its place in the batch.
      predictions = model.predictMany(rows);
      if (explain) predictions = rows.map((row) => model.explain(row));
    } else {
      // Otherwise history would be read as of the last event that was scored.
      this.hosted.advance(Date.now());
      predictions = checks
        .events(rows)
        .map((event) =>
          explain ? explainEvent(machine, event) : model.predict(machine.rowOf(event) as unknown as Row),
        );
    }
    this.counters.predictedRows += rows.length;
    return predictions;
  }

  /** Predicts the rows, and adds to `batch` what the trainer must hear of them. */
  score(
    rows: readonly Row[],
    ids: readonly (Id | undefined)[] | undefined,
    explain: boolean,
    batch: ScoredBatch,
  ): ServedPrediction[] {
    const { isPlain } = this.hosted;
    const predictions = isPlain ? this.predict(rows, explain) : this.scoreEvents(rows, explain, batch);
    if (Math.abs(batch.time - this.sample.time) >= SAMPLE_MILLISECONDS) this.sample = { time: batch.time, rows: 0 };
    predictions.forEach((prediction, at) => {
      const id = ids?.[at] ?? null;
      if (isPlain && id === null && this.sample.rows++ >= SAMPLED_ROWS) return;
      const standsFor = id === null ? 0 : this.drawAudit(id, prediction.label);
      if (standsFor > 0) prediction.audit = true;
      batch.rows.push(rows[at]);
      batch.ids.push(id);
      batch.predicted.push(prediction.label);
      batch.standsFor.push(standsFor || 1);
    });
    return predictions;
  }

  dispose(): void {
    this.hosted?.dispose();
  }

  private scoreEvents(rows: readonly Row[], explain: boolean, batch: ScoredBatch): ServedPrediction[] {
    const { machine, checks } = this.hosted;
    const events = checks.events(rows);
    if (batch.events.length === 0) this.tail.push(batch);
    this.tailEvents += events.length;
    while (this.tailEvents > LONGEST_TAIL && this.tail.length > 1)
      this.tailEvents -= this.tail.splice(0, 1)[0].events.length;
    machine.watcher = {
      scored(scored) {
        for (const { codes, firstCode, codeCount } of scored) {
          batch.codes.push(Buffer.from(codes.buffer, codes.byteOffset + firstCode, codeCount).toString("base64"));
        }
      },
    };
    this.hosted.advance(batch.time);
    const explanations: ServedPrediction[] = [];
    for (const event of events) {
      if (explain) {
        machine.collect();
        explanations.push(explainEvent(machine, event));
      }
      machine.score(event, undefined);
      batch.events.push(event);
    }
    this.counters.predictedRows += rows.length;
    const predictions = machine.collect();
    return explain ? explanations : predictions;
  }

  /** How many unflagged rows it stands for, or 0 if it is not drawn. The id decides, so a retry draws alike. */
  private drawAudit(id: Id, label: Label | null): number {
    const { auditShare = 0 } = this.manifest.feedback;
    if (auditShare === 0 || (label !== null && String(label) === String(this.positive))) return 0;
    const draw = (scramble(saltOf(`${this.hosted.machine.model.options.seed} ${id}`)) >>> 0) / 2 ** 32;
    return draw < auditShare ? 1 / auditShare : 0;
  }
}
