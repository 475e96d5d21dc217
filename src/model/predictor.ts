import type { Batch } from "../features/batch.js";
import type { Classes } from "../features/classes.js";
import type { Encoder } from "../features/encoder.js";
import type { Label, Row } from "../features/row.js";
import { RowList, type RowSource } from "../features/row-source.js";
import type { Schema } from "../features/schema.js";
import { Scores } from "../learners/scoring/scores.js";
import { normalise } from "../math/arithmetic.js";
import { log } from "../math/exp-log.js";
import { scratch } from "../wasm/heap.js";
import { RowParts } from "./explanation/parts.js";
import { findReasons, type Reason } from "./explanation/reasons.js";
import { Variants } from "./explanation/variants.js";
import { SLICE_ROWS } from "./slices.js";
import type { Chunker } from "./training/chunker.js";

export interface Prediction {
  /** `null` before any learning. */
  label: Label | null;
  /** By class, summing to 1. */
  probabilities: Record<string, number>;
}

export interface Explanation extends Prediction {
  /** The largest effect first, whatever its sign. */
  reasons: Reason[];
}

/** Keeps the log odds of a certain prediction finite. It is about the least that an f32 score can be. */
const LEAST_PROBABILITY = 1e-38;

const scores = new Scores(scratch);

/** Answers questions about users' rows, and changes nothing. */
export class Predictor {
  /** Copying a template keeps a class named `__proto__` an ordinary key. */
  private template: Record<string, number> = {};
  private templateClasses = 0;

  constructor(
    private readonly schema: Schema,
    private readonly classes: Classes,
    private readonly encoder: Encoder,
    private readonly chunker: Chunker,
  ) {}

  /** Row after row. */
  probabilities(source: RowSource): Float64Array {
    const classCount = this.classes.count;
    const out = new Float64Array(source.count * classCount);
    for (let from = 0; from < source.count; from += SLICE_ROWS) {
      const batch = this.encoder.encode(source, from, Math.min(source.count, from + SLICE_ROWS));
      if (classCount > 0) this.write(batch, this.encoder.blankRows, out, from * classCount);
    }
    return out;
  }

  decide(probabilities: Float64Array): Int32Array {
    return this.chunker.decider.decide(probabilities, this.chunker.tally.weights);
  }

  predictions(source: RowSource): Prediction[] {
    const probabilities = this.probabilities(source);
    const chosen = this.decide(probabilities);
    const { names, labels, count } = this.classes;
    if (this.templateClasses !== count) {
      this.template = Object.fromEntries(names.map((name) => [name, 0.5]));
      this.templateClasses = count;
    }
    const { template } = this;
    const predictions: Prediction[] = [];
    for (let row = 0; row < source.count; row++) {
      const byName = { ...template };
      // A store that always meets one name is twice as quick, so the usual two classes have one each.
      if (count > 0) byName[names[0]] = probabilities[row * count];
      if (count > 1) byName[names[1]] = probabilities[row * count + 1];
      for (let label = 2; label < count; label++) byName[names[label]] = probabilities[row * count + label];
      predictions.push({ label: count === 0 ? null : labels[chosen[row]], probabilities: byName });
    }
    return predictions;
  }

  explain(row: Row, limit: number): Explanation {
    const { classes, encoder } = this;
    const [prediction] = this.predictions(new RowList([row]));
    if (classes.count < 2 || encoder.blankRows.length > 0) return { ...prediction, reasons: [] };
    const chosen = classes.labels.indexOf(prediction.label as Label);
    const parts = new RowParts(row, this.schema);
    const variants = new Variants(parts.row, encoder, this.chunker.typicalValues(), (rows, blankRows) =>
      this.logOdds(rows, blankRows, chosen),
    );
    return { ...prediction, reasons: findReasons(parts, variants, limit) };
  }

  private logOdds(rows: Batch, blankRows: readonly number[], chosen: number): number[] {
    const { count, classCount } = rows;
    const probabilities = new Float64Array(count * classCount);
    this.write(rows, blankRows, probabilities, 0);
    return Array.from({ length: count }, (_, row) =>
      logOddsOf(probabilities.subarray(row * classCount, (row + 1) * classCount), chosen),
    );
  }

  /** A row that says nothing gets the classes' shares, by weight. */
  write(rows: Batch, blankRows: readonly number[], out: Float64Array, start: number): void {
    this.chunker.fitter.predict(rows, scores);
    scores.writeProbabilities(out, start);
    for (const row of blankRows) out.set(normalise(this.chunker.tally.weights), start + row * rows.classCount);
  }
}

export function logOddsOf(probabilities: Float64Array, chosen: number): number {
  // Not 1 - p, which would lose all that sets one near-certain row apart from another.
  const others = probabilities.reduce((total, share, label) => (label === chosen ? total : total + share), 0);
  return log((probabilities[chosen] + LEAST_PROBABILITY) / (others + LEAST_PROBABILITY));
}
