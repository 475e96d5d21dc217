import { describe } from "../features/refusal.js";
import { type Label, type Row, RowError } from "../index.js";
import type { Entrant } from "./entrants.js";
import type { EvaluationResult } from "./evaluation.js";
import { checkBatch, knownLabel, type Protocol, type ProtocolOptions, rowDelay } from "./protocol.js";
import { ScoreSheet } from "./score-sheet.js";

interface Chunk {
  /** The position of its first row in the stream. */
  readonly start: number;
  readonly rows: Row[];
  readonly labels: (Label | null)[];
  /** As given: the learner checks them. */
  readonly weights: unknown[];
}

/** Interleaved chunks: each chunk is predicted and scored, and only then learned. */
export class ChunkProtocol implements Protocol {
  readonly sheet: ScoreSheet;
  private waitingRows: Row[] = [];
  private waitingLabels: (Label | null)[] = [];
  private waitingWeights: unknown[] = [];
  private isWeighted = false;
  /** Chunks that are predicted, and whose labels are not due yet. */
  private readonly held: Chunk[] = [];
  private readonly delay: number;
  private firstLabelsCame = false;
  private rows = 0;
  /** Of the row being scored. */
  private position = 0;
  private unlabelled = 0;
  private milliseconds = 0;
  private ended = false;

  constructor(
    private readonly model: Entrant,
    private readonly options: ProtocolOptions,
  ) {
    const { delay, topK, onScored } = options;
    if (typeof delay === "string") {
      const reason = `the learner ${describe(model.options.learner)} reads no times, as only an EventClassifier does`;
      throw new TypeError(`option "delay" must be a whole number of rows, not ${describe(delay)}: ${reason}`);
    }
    this.delay = rowDelay(delay);
    this.sheet = new ScoreSheet(
      model.options.positive,
      onScored && ((actual, predicted) => onScored(this.position, actual, predicted)),
      topK,
    );
  }

  /** The position of the first slice that is predicted once the first chunk's labels have come. */
  get scoredFrom(): number {
    const { chunkSize, observeEvery } = this.model.options;
    const intoChunk = this.delay % chunkSize;
    const sliceStart = Math.min(chunkSize, observeEvery * Math.ceil(intoChunk / observeEvery));
    return chunkSize + this.delay - intoChunk + sliceStart;
  }

  push(rows: readonly Row[], labels: readonly (Label | null | undefined)[], weights?: ArrayLike<unknown>): void {
    checkBatch(this.ended, rows, labels, weights);
    this.isWeighted ||= weights !== undefined;
    const { chunkSize } = this.model.options;
    for (let i = 0; i < rows.length; i++) {
      this.waitingRows.push(rows[i]);
      this.waitingLabels.push(knownLabel(labels[i]));
      this.waitingWeights.push(weights === undefined ? 1 : weights[i]);
      if (this.waitingRows.length === chunkSize) this.runChunk();
    }
  }

  finish(): void {
    if (this.waitingRows.length > 0) this.runChunk();
    if (this.ended) return;
    this.ended = true;
    this.learnDue(Number.POSITIVE_INFINITY);
  }

  result(): EvaluationResult {
    const { rows, unlabelled } = this;
    const seconds = this.milliseconds / 1000;
    return { learner: this.model.options.learner, rows, unlabelled, seconds, ...this.sheet.result() };
  }

  private runChunk(): void {
    const chunk = {
      start: this.rows,
      rows: this.waitingRows,
      labels: this.waitingLabels,
      weights: this.waitingWeights,
    };
    this.waitingRows = [];
    this.waitingLabels = [];
    this.waitingWeights = [];
    try {
      if (chunk.start > 0) this.predict(chunk);
      this.held.push(chunk);
      this.learnDue(chunk.start + chunk.rows.length);
    } catch (error) {
      // Part of the chunk may have been scored and observed, so going on would break the protocol.
      this.ended = true;
      throw error;
    }
    this.rows += chunk.rows.length;
    for (const label of chunk.labels) if (label === null) this.unlabelled++;
  }

  private predict({ start, rows, labels }: Chunk): void {
    const { observeEvery } = this.model.options;
    for (let from = 0; from < rows.length; from += observeEvery) {
      this.learnDue(start + from);
      const slice = rows.slice(from, from + observeEvery);
      const inStream = (row: number) => start + from + row;
      const predictions = this.timed(() => this.model.predictMany(slice), inStream);
      this.timed(() => this.model.observe(slice), inStream);
      // A Classifier does not change within a call, so its predictions all list the same classes.
      const sharedNames = this.model.classesVary ? undefined : Object.keys(predictions[0].probabilities);
      for (let i = 0; i < predictions.length; i++) {
        const actual = labels[from + i];
        // Until then there is no model to judge, and its empty answers would swamp the log loss.
        if (actual !== null && this.firstLabelsCame) {
          const { label, probabilities } = predictions[i];
          const names = sharedNames ?? Object.keys(probabilities);
          this.position = inStream(i);
          this.sheet.add(actual, label, probabilities, names);
        }
        this.options.onPrediction?.(predictions[i], actual);
        this.options.onPredicted?.(inStream(i));
      }
    }
    this.sheet.endChunk();
  }

  /** Learns the chunks that ended at least `delay` rows before this position in the stream. */
  private learnDue(position: number): void {
    const { held } = this;
    while (held.length > 0 && held[0].start + held[0].rows.length + this.delay <= position) {
      this.learn(held.shift() as Chunk);
    }
  }

  private learn({ start, rows, labels, weights }: Chunk): void {
    const knownLabels = labels.filter((label) => label !== null);
    const knownRows = rows.filter((_, i) => labels[i] !== null);
    const inStream = (row: number) => start + labels.flatMap((label, i) => (label === null ? [] : [i]))[row];
    const options = this.isWeighted ? { weights: weights.filter((_, i) => labels[i] !== null) as number[] } : undefined;
    this.timed(() => this.model.learnMany(knownRows, knownLabels, options), inStream);
    this.firstLabelsCame = true;
  }

  /** `inStream` turns a position in the call into one in the stream. */
  private timed<T>(call: () => T, inStream: (row: number) => number): T {
    const start = performance.now();
    try {
      return call();
    } catch (error) {
      if (!(error instanceof RowError)) throw error;
      const placed = new RowError(error.reason, inStream(error.row), error.field);
      if ("cause" in error) placed.cause = error.cause;
      throw placed;
    } finally {
      this.milliseconds += performance.now() - start;
    }
  }
}
