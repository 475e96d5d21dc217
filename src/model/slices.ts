import type { Batch } from "../features/batch.js";
import type { Classes } from "../features/classes.js";
import type { Encoder } from "../features/encoder.js";
import type { Labelling, RowSource } from "../features/row-source.js";
import type { Schema } from "../features/schema.js";

/** Long calls are encoded this many rows at a time, so that working space stays small and in cache. */
export const SLICE_ROWS = 512;

/** Encodes a call's rows slice by slice, so that the model takes all of them or none. */
export class Slicer {
  constructor(
    private readonly schema: Schema,
    private readonly classes: Classes,
    private readonly encoder: Encoder,
  ) {}

  /** Throws, with nothing changed, if any row is refused. Otherwise it returns the step that applies them. */
  prepare(source: RowSource, labelling: Labelling | undefined, apply: (batch: Batch) => void): () => void {
    const { count } = source;
    const encode = (from: number): Batch =>
      this.encoder.encode(source, from, Math.min(count, from + SLICE_ROWS), labelling, true);
    const mark = this.schema.mark();
    const classCount = this.classes.count;
    const rollBack = (): void => {
      this.schema.rollBack(mark);
      this.classes.rollBack(classCount);
    };
    try {
      if (count > SLICE_ROWS) {
        for (let from = 0; from < count; from += SLICE_ROWS) encode(from);
        rollBack();
      }
      const first = encode(0);
      return () => {
        for (let from = 0; from < count; from += SLICE_ROWS) apply(from === 0 ? first : encode(from));
      };
    } catch (error) {
      rollBack();
      throw error;
    }
  }
}
