import type { Batch, Shape } from "../../../../features/batch.js";
import type { State } from "../../../../storage/container.js";
import type { Saved } from "../../../../storage/saved.js";
import type { Arena } from "../../../../wasm/heap.js";
import { type Points, Scaling } from "../../../preprocessing/scaling.js";
import { Vocabulary } from "../../../preprocessing/vocabulary.js";

/** Keeps a model's size from depending on the vocabulary's. */
export const MAX_SPARSE_FEATURES = 4_096;

/** Points outside the heap. Row r has every second entry from `starts[r]` up to `starts[r + 1]`. */
export class Vectors {
  readonly starts: Int32Array;
  readonly features: Int32Array;
  readonly values: Float32Array;

  constructor({ offsets, entries }: Points, count: number) {
    this.starts = offsets.read(count + 1).map((offset) => 2 * offset);
    this.features = entries.read(this.starts[count]);
    // Features and values alternate, so this view starts one word later.
    this.values = new Float32Array(this.features.buffer).subarray(1);
  }

  valueAt(row: number, feature: number): number {
    const { starts, features } = this;
    for (let at = starts[row], end = starts[row + 1]; at < end; at += 2) {
      if (features[at] === feature) return this.values[at];
    }
    return 0;
  }
}

/** A model's features: the scaled dense columns, then the sparse features that it has chosen. */
export class FeatureSpace {
  readonly scaling: Scaling;
  readonly vocabulary: Vocabulary;

  constructor(arena: Arena) {
    this.scaling = new Scaling(arena);
    this.vocabulary = new Vocabulary(arena);
  }

  get size(): number {
    return this.scaling.count + this.vocabulary.size;
  }

  embed(rows: Batch, unitFrom: number): Points {
    return this.scaling.embed(rows, 0, rows.count, this.vocabulary.find(rows), undefined, unitFrom);
  }

  save(): State {
    return { scaling: this.scaling.save(), keys: this.vocabulary.save() };
  }

  restore(saved: Saved, shape: Shape): this {
    this.scaling.restore(saved.at("scaling"), shape);
    this.vocabulary.restore(saved.at("keys"), MAX_SPARSE_FEATURES);
    return this;
  }
}
