import { Batch } from "../../features/batch.js";
import type { Encoder } from "../../features/encoder.js";
import { isCategory } from "../../features/keys.js";
import { RowList } from "../../features/row-source.js";
import { scratch } from "../../wasm/heap.js";
import type { FlatRow, Part } from "./parts.js";
import { without } from "./removal.js";
import { TYPICAL } from "./typical-values.js";

/** Less than this is the rounding of f32 scores. */
export const LEAST_EFFECT = 1e-5;
/** The kind of the keys that neighbouring words share. */
const SHARED = 3;
/** Flipping these bits of a key gives one of the same kind that the model has not met. */
const STRANGE = 0x2b5ad6b4;

const whole = new Batch(scratch);
const batch = new Batch(scratch);

/** What the model makes of changed copies of one row. It holds until the next is made. */
export class Variants {
  /** The row's numbers and sparse entries. */
  readonly cells: number;

  constructor(
    private readonly row: FlatRow,
    private readonly encoder: Encoder,
    private readonly typical: Float64Array,
    private readonly logOddsOf: (rows: Batch, blankRows: readonly number[]) => number[],
  ) {
    const encoded = this.encode(row);
    this.cells = whole.reset(encoded).append(encoded).width + whole.entryCount;
  }

  /** The log odds of the row, or of its excerpt, without the parts. For numbers, it is the mean over typical values. */
  logOddsWithout(parts: readonly Part[], row = this.row): number {
    const numbers = parts.filter(({ column }) => column >= 0);
    const isWhole = row === this.row && numbers.length === parts.length;
    const rest = isWhole ? whole : this.encode(without(row, parts));
    if (numbers.length === 0) return this.logOddsOf(rest, isWhole ? [] : this.encoder.blankRows)[0];
    batch.reset(rest);
    for (let rank = 0; rank < TYPICAL; rank++) {
      const dense = batch.append(rest).dense.view;
      for (const { column } of numbers) {
        // A number is not made missing, since a learner may read much into that.
        // Ranks are staggered, since a row that is low in every column is not typical.
        const standIn = this.typical[column * TYPICAL + ((rank + column) % TYPICAL)];
        if (Number.isFinite(standIn)) dense[rank * batch.width + column] = standIn;
      }
    }
    return this.logOddsOf(batch, []).reduce((total, logOdds) => total + logOdds) / TYPICAL;
  }

  /**
   * Whether the model tells the part from one that it has never met, alone or in the row. Taking out an unknown word
   * moves a score too, but only by shortening the text.
   */
  knows({ subject: { field, kind, value }, hasWords }: Part): boolean {
    if (kind === "number") return true;
    const given = kind === "index" ? { indices: [value], values: [1] } : value;
    const alone = this.encode({ [field]: kind === "category" && Array.isArray(this.row[field]) ? [value] : given });
    const own = new Set(
      alone.keys.read(alone.entryCount).filter((key) => (hasWords ? isCategory(key) : (key & 3) !== SHARED)),
    );
    return [alone, whole].some((row) => {
      const keys = batch.reset(row).append(row).append(row).keys.view;
      for (let entry = row.entryCount; entry-- > 0; ) if (own.has(keys[entry])) keys[entry] ^= STRANGE;
      const [strange, real] = this.logOddsOf(batch, []);
      return Math.abs(real - strange) >= LEAST_EFFECT;
    });
  }

  private encode(row: FlatRow): Batch {
    return this.encoder.encode(new RowList([row]), 0, 1);
  }
}
