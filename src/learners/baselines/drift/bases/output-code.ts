import { Batch, type Shape } from "../../../../features/batch.js";
import { sequence, sum } from "../../../../math/arithmetic.js";
import type { Random } from "../../../../math/random.js";
import { scramble } from "../../../../math/scramble.js";
import type { State } from "../../../../storage/container.js";
import { ANY_INTEGER, type Saved } from "../../../../storage/saved.js";
import { scratch } from "../../../../wasm/heap.js";
import { Scores } from "../../../scoring/scores.js";
import type { Base, BaseModel } from "./base.js";

const relabelled = new Batch(scratch);
const bitScores = new Scores(scratch);

/** Leaves a vote when the model is sure of a bit that no class has. */
const FLOOR = 1e-30;

/** Classes 2n and 2n + 1 get opposite bits, so a code stays balanced however many classes come later. */
export function bitOf(code: number, label: number): number {
  return (scramble(code + (label >> 1)) ^ label) & 1;
}

/** The same base, with each model learning only which of two random halves of the classes a row is in. */
export function withOutputCodes({ incremental, create }: Base): Base {
  return { incremental, create: (arena, random) => new CodedModel(create(arena, random), random) };
}

class CodedModel implements BaseModel {
  private code = 0;
  /** The code is drawn with the first rows, because restoring a model must draw nothing. */
  private isDrawn = false;

  constructor(
    private readonly model: BaseModel,
    private readonly random: Random,
  ) {}

  learn(rows: Batch, weights: Uint8Array): void {
    if (!this.isDrawn) this.code = this.random.bits();
    this.isDrawn = true;
    const labels = relabelled.reset({ width: rows.width, classCount: 2 }).append(rows).labels.view;
    for (let row = 0; row < rows.count; row++) labels[row] = bitOf(this.code, labels[row]);
    this.model.learn(relabelled, weights);
  }

  /** Each class gets a share in proportion to the probability of its bit. */
  predict(rows: Batch, scores: Scores): void {
    const { count, classCount, stride } = scores;
    this.model.predict(rows, bitScores.reset({ count, classCount: 2 }));
    const bits = sequence(classCount).map((label) => bitOf(this.code, label));
    const ones = sum(bits);
    const given = bitScores.block.view;
    const out = scores.block.view;
    for (let row = 0; row < count; row++) {
      const byBit = [given[row] + FLOOR, given[stride + row] + FLOOR];
      const total = (classCount - ones) * byBit[0] + ones * byBit[1];
      for (let label = 0; label < classCount; label++) out[label * stride + row] = byBit[bits[label]] / total;
    }
  }

  save(): State {
    return { code: this.code, model: this.model.save() };
  }

  restore(saved: Saved, { width }: Shape): void {
    this.code = saved.at("code").integer(ANY_INTEGER);
    this.isDrawn = true;
    this.model.restore(saved.at("model"), { width, classCount: 2 });
  }
}
