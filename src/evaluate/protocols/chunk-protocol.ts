import { describe } from "../../features/refusal.js";
import { type Label, RowError } from "../../index.js";
import { isTable, joinRanges, type RowRange, type Rows, rowObjects } from "../../streams/table.js";
import { ScoreSheet } from "../score-sheet.js";
import { DirectRunner, runsDirectly } from "./direct-runner.js";
import type { EvaluationResult } from "./protocol.js";
import { checkBatch, knownLabel, type Protocol, type ProtocolOptions, rowDelay } from "./protocol.js";
import type { Entrant } from "./runner.js";
import { type Chunk, PublicRunner, type Runner } from "./runner.js";

interface WeightedChunk extends Chunk {
  /** As given: the learner checks them. */
  readonly weights: unknown[];
}

/** Interleaved chunks: each chunk is predicted and scored, and only then learned. */
export class ChunkProtocol implements Protocol {
  readonly sheet: ScoreSheet;
  private readonly runner: Runner;
  private waitingRows: RowRange[] = [];
  private waitingLabels: (Label | null)[] = [];
  private waitingWeights: unknown[] = [];
  private isWeighted = false;
  /** Chunks that are predicted, and whose labels are not due yet. */
  private readonly held: WeightedChunk[] = [];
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
    this.runner = runsDirectly(model) ? new DirectRunner(model) : new PublicRunner(model);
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

  push(rows: Rows, labels: readonly (Label | null | undefined)[], weights?: ArrayLike<unknown>): void {
    checkBatch(this.ended, rows, labels, weights);
    this.isWeighted ||= weights !== undefined;
    const { chunkSize } = this.model.options;
    for (let from = 0, to = 0; from < rows.length; from = to) {
      const { waitingLabels, waitingWeights } = this;
      to = Math.min(rows.length, from + chunkSize - waitingLabels.length);
      for (let row = from; row < to; row++) {
        waitingLabels.push(knownLabel(labels[row]));
        waitingWeights.push(weights === undefined ? 1 : weights[row]);
      }
      const isFull = waitingLabels.length === chunkSize;
      // The caller may fill its array again before the chunk is full.
      const mustCopy = !isFull && !isTable(rows);
      this.waitingRows.push(
        mustCopy ? { rows: rowObjects(rows, from, to), from: 0, to: to - from } : { rows, from, to },
      );
      if (isFull) this.runChunk();
    }
  }

  finish(): void {
    if (this.waitingRows.length > 0) this.runChunk();
    if (this.ended) return;
    this.ended = true;
    try {
      this.learnDue(Number.POSITIVE_INFINITY);
    } finally {
      this.runner.abandon?.();
    }
  }

  result(): EvaluationResult {
    const { rows, unlabelled } = this;
    const seconds = this.milliseconds / 1000;
    return { learner: this.model.options.learner, rows, unlabelled, seconds, ...this.sheet.result() };
  }

  private runChunk(): void {
    const chunk = {
      start: this.rows,
      rows: joinRanges(this.waitingRows),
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
      this.runner.abandon?.();
      throw error;
    }
    this.rows += chunk.rows.length;
    for (const label of chunk.labels) if (label === null) this.unlabelled++;
  }

  private predict(chunk: Chunk): void {
    const { start, labels } = chunk;
    const { observeEvery } = this.model.options;
    const { onPrediction, onPredicted } = this.options;
    for (let from = 0; from < labels.length; from += observeEvery) {
      this.learnDue(start + from);
      const to = Math.min(labels.length, from + observeEvery);
      const answers = this.timed(
        () => this.runner.answer(chunk, from, to),
        (row) => start + from + row,
      );
      for (let row = from; row < to; row++) {
        const actual = labels[row];
        this.position = start + row;
        // Until then there is no model to judge, and its empty answers would swamp the log loss.
        if (actual !== null && this.firstLabelsCame) answers.score(this.sheet, row - from, actual);
        onPrediction?.(answers.prediction(row - from), actual);
        onPredicted?.(start + row);
      }
    }
    this.sheet.endChunk();
  }

  /** Learns the chunks that ended at least `delay` rows before this position in the stream. */
  private learnDue(position: number): void {
    const { held } = this;
    while (held.length > 0 && held[0].start + held[0].rows.length + this.delay <= position) {
      this.learn(held.shift() as WeightedChunk);
    }
  }

  private learn(chunk: WeightedChunk): void {
    const { start, labels, weights } = chunk;
    const knownLabels = labels.includes(null) ? labels.filter((label) => label !== null) : (labels as Label[]);
    const knownWeights = this.isWeighted ? weights.filter((_, i) => labels[i] !== null) : undefined;
    const inStream = (row: number) => start + labels.flatMap((label, i) => (label === null ? [] : [i]))[row];
    this.timed(() => this.runner.learn(chunk, knownLabels, knownWeights), inStream);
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
