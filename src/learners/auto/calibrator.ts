import type { State } from "../../storage/container.js";
import type { Saved } from "../../storage/saved.js";
import { Evidence } from "./evidence.js";

/** A coefficient's Gaussian prior. Its precision is how many rows' worth of evidence the mean counts as. */
export interface Prior {
  readonly mean: number;
  readonly precision: number;
}

const CALIBRATOR_MEMORY = { chunks: 50, rareRows: 500 };
const MAX_STEP = 0.6;
const MAX_COEFFICIENT = 20;

/** The coefficients of a softmax over log-scale inputs, kept up by one Newton step a chunk. */
export class Calibrator {
  coefficients: number[];
  private priorMeans: number[];
  /** Of the gradient at these coefficients, followed by the curvature. */
  readonly evidence: Evidence;

  constructor(private readonly priors: readonly Prior[]) {
    this.coefficients = priors.map(({ mean }) => mean);
    this.priorMeans = [...this.coefficients];
    this.evidence = new Evidence(priors.length * (priors.length + 1), CALIBRATOR_MEMORY);
  }

  update(): void {
    const size = this.priors.length;
    const slopes = this.evidence.total;
    const equations = this.priors.map(({ precision }, input) => {
      const row = slopes.slice((input + 1) * size, (input + 2) * size);
      row[input] += precision;
      row.push(slopes[input] - precision * (this.coefficients[input] - this.priorMeans[input]));
      return row;
    });
    const step = solve(equations);
    const shortening = MAX_STEP / Math.max(MAX_STEP, ...step.map(Math.abs));
    if (!(shortening > 0)) return;
    this.coefficients = this.coefficients.map((old, input) => bounded(old + shortening * step[input]));
    // The stored gradients move with the coefficients.
    for (const sums of [slopes, this.evidence.waiting])
      for (let input = 0; input < size; input++)
        for (let other = 0; other < size; other++)
          sums[input] -= sums[(input + 1) * size + other] * shortening * step[other];
  }

  setPriorMean(input: number, value: number): void {
    this.priorMeans[input] = value;
  }

  /** Returns the inputs from `first` on to their prior means, and makes the first input stand for them. */
  fold(first: number): void {
    for (let input = first; input < this.priors.length; input++) {
      this.coefficients[0] += this.coefficients[input] - this.priorMeans[input];
      this.coefficients[input] = this.priorMeans[input];
    }
    // The old gradients would pull them back.
    this.evidence.total.fill(0, 0, this.priors.length);
    this.evidence.dropWaiting();
    this.coefficients[0] = Math.max(0.2, Math.min(2, this.coefficients[0]));
  }

  save(predictOnly: boolean): State {
    const { coefficients, priorMeans, evidence } = this;
    return predictOnly ? { coefficients } : { coefficients, believed: priorMeans, evidence: evidence.save() };
  }

  restore(saved: Saved, predictOnly: boolean): void {
    const size = this.priors.length;
    this.coefficients = saved.at("coefficients").numbers(size, [-MAX_COEFFICIENT, MAX_COEFFICIENT]);
    if (predictOnly) return;
    this.priorMeans = saved.at("believed").numbers(size, [-MAX_COEFFICIENT, MAX_COEFFICIENT]);
    this.evidence.restore(saved.at("evidence"));
  }
}

function bounded(coefficient: number): number {
  return Math.max(-MAX_COEFFICIENT, Math.min(MAX_COEFFICIENT, coefficient));
}

/** Gauss-Jordan elimination of an augmented matrix. It is positive definite, so it needs no pivoting. */
function solve(equations: number[][]): number[] {
  const size = equations.length;
  equations.forEach((pivot, column) => {
    for (const row of equations) {
      if (row === pivot) continue;
      const factor = row[column] / pivot[column];
      for (let at = column; at <= size; at++) row[at] -= factor * pivot[at];
    }
  });
  return equations.map((row, index) => row[size] / row[index]);
}
