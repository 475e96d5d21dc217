import { Batch, type Shape } from "../../features/batch.js";
import type { Schema } from "../../features/schema.js";
import type { State } from "../../storage/container.js";
import { COUNT, FINITE, type Saved, SHARE } from "../../storage/saved.js";
import type { Arena } from "../../wasm/heap.js";
import type { FieldProfiles } from "./field-profiles.js";
import { FieldWatch } from "./field-watch.js";
import type { OwnerOf } from "./frequent-keys.js";

/** A class is fitted on at least this many of its rows, and then tested on at least this many at a time. */
const FITTED_ROWS = 20;
const TESTED_ROWS = 8;
const WEIGHT_DECAY = 0.99;

/** Watches the fields of one class in that class's own rows, so neither its share nor the order of labels matters. */
export class ClassWatch {
  /** Its rows so far. */
  rows = 0;
  /** The heaviest recent weight, and the rows' worth of weight passed over since one was last kept. */
  private heaviest = 0;
  private passed = 0;
  private readonly waiting: Batch;
  private readonly fields: FieldWatch;

  constructor(arena: Arena, schema: Schema, profiles: FieldProfiles) {
    this.waiting = new Batch(arena);
    this.fields = new FieldWatch(arena, schema, profiles);
  }

  /** Takes its `rows` of the window, and returns how many it has had in all. */
  take(window: Batch, rows: readonly number[], isWeighted: boolean): number {
    const weights = window.weights.view;
    // Keeping rows in proportion to their weights gives a fair sample of the class.
    const isKept = (row: number): boolean => {
      this.heaviest = Math.max(weights[row], WEIGHT_DECAY * this.heaviest);
      this.passed += weights[row] / this.heaviest;
      return this.passed >= 1 && this.passed-- > 0;
    };
    this.waiting.widen(window.width);
    this.waiting.appendRows(window, isWeighted || this.heaviest > 1 ? rows.filter(isKept) : rows, false);
    this.rows += rows.length;
    return this.rows;
  }

  /** Returns the fields that moved, if the class has changed. */
  test(share: number, ownerOf: OwnerOf): number[] | undefined {
    const { waiting, fields } = this;
    if (waiting.count < (fields.isFitted ? TESTED_ROWS : FITTED_ROWS)) return undefined;
    let moved: number[] | undefined;
    if (fields.isFitted) moved = fields.test(waiting, share);
    else fields.fit(waiting, ownerOf, share);
    waiting.count = 0;
    return moved;
  }

  forget(): void {
    this.fields.forget();
    this.waiting.count = 0;
  }

  save(): State {
    const { rows, heaviest, passed } = this;
    return { rows, heaviest, passed, waiting: this.waiting.save(false), ...this.fields.save() };
  }

  restore(saved: Saved, shape: Shape): void {
    this.rows = saved.at("rows").integer(COUNT);
    this.heaviest = saved.at("heaviest").number(FINITE);
    this.passed = saved.at("passed").number(SHARE);
    this.waiting.restore(saved.at("waiting"), shape, FITTED_ROWS - 1, false);
    this.fields.restore(saved, shape);
  }
}
