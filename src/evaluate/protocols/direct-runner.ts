import { Batch } from "../../features/batch.js";
import { type Label, RowError } from "../../index.js";
import { Classifier, type Internals, internalsOf } from "../../model/classifier.js";
import { SLICE_ROWS } from "../../model/slices.js";
import { labelledRows, sourceOf } from "../../streams/table.js";
import { Arena } from "../../wasm/heap.js";
import type { ClassList } from "../score-sheet.js";
import { Forecast, listClasses } from "./forecast.js";
import type { Chunk, Entrant, Runner } from "./runner.js";

/** A long delay must not fill the WASM heap. Chunks past these are encoded again. */
const MOST_KEPT_CHUNKS = 8;

const { predictMany, observe, learnMany } = Classifier.prototype;

/** Whether its public methods can be passed over unseen, and a slice fits one batch. The other build's class cannot. */
export function runsDirectly(model: Entrant): model is Classifier {
  return (
    model instanceof Classifier &&
    model.predictMany === predictMany &&
    model.observe === observe &&
    model.learnMany === learnMany &&
    model.options.observeEvery <= SLICE_ROWS
  );
}

/** Encodes each row once, to predict it, observe it and learn it. A chunk with a new field or key is encoded again. */
export class DirectRunner implements Runner {
  private readonly internals: Internals;
  private classes: ClassList;
  /** The labelled rows of the chunks that wait to be learned. */
  private readonly kept = new Map<Chunk, { arena: Arena; encoded: Batch }>();

  constructor(model: Classifier) {
    this.internals = internalsOf(model);
    this.classes = listClasses(this.internals.classes);
  }

  answer(chunk: Chunk, from: number, to: number): Forecast {
    const { encoder, predictor, classes, chunker } = this.internals;
    this.internals.checkCanLearn();
    if (this.classes.names.length !== classes.count) this.classes = listClasses(classes);
    const batch = this.encode(chunk, from, to);
    const probabilities = new Float64Array(batch.count * classes.count);
    if (classes.count > 0) predictor.write(batch, encoder.blankRows, probabilities, 0);
    const forecast = new Forecast(this.classes, probabilities, predictor.decide(probabilities));
    this.internals.change(() => chunker.observe(batch));
    return forecast;
  }

  learn(chunk: Chunk, labels: readonly Label[], weights: readonly unknown[] | undefined): void {
    const source = this.kept.get(chunk)?.encoded ?? sourceOf(labelledRows(chunk.rows, chunk.labels));
    this.internals.learnFrom(source, labels, weights);
    this.forget(chunk);
  }

  abandon(): void {
    for (const chunk of this.kept.keys()) this.forget(chunk);
  }

  private encode(chunk: Chunk, from: number, to: number): Batch {
    const { encoder, schema } = this.internals;
    const mark = schema.mark();
    encoder.isFamiliar = from === 0 ? this.kept.size < MOST_KEPT_CHUNKS : this.kept.has(chunk);
    try {
      const batch = encoder.encode(sourceOf(chunk.rows), from, to, undefined, true);
      if (encoder.isFamiliar) this.keep(chunk, batch, chunk.labels.slice(from, to));
      else this.forget(chunk);
      return batch;
    } catch (error) {
      schema.rollBack(mark);
      throw error instanceof RowError ? new RowError(error.reason, error.row - from, error.field) : error;
    } finally {
      encoder.isFamiliar = false;
    }
  }

  private keep(chunk: Chunk, batch: Batch, labels: Chunk["labels"]): void {
    let encoded = this.kept.get(chunk)?.encoded;
    if (encoded === undefined) {
      // Within the model's, so that an evaluation that is never finished leaves nothing behind.
      const arena = new Arena(this.internals.arena);
      encoded = new Batch(arena).reset(batch);
      this.kept.set(chunk, { arena, encoded });
      encoded.reserve(chunk.rows.length, Math.ceil(chunk.rows.length / batch.count) * batch.entryCount);
    }
    encoded.widen(batch.width);
    if (labels.includes(null)) {
      encoded.appendRows(
        batch,
        labels.flatMap((label, row) => (label === null ? [] : [row])),
      );
    } else {
      encoded.append(batch);
    }
  }

  private forget(chunk: Chunk): void {
    this.kept.get(chunk)?.arena.free();
    this.kept.delete(chunk);
  }
}
