import type { Random } from "../../math/random.js";
import { normal } from "./concept.js";

export function vectorOf(length: number, draw: () => number): number[] {
  const vector: number[] = [];
  while (vector.length < length) vector.push(draw());
  return vector;
}

export function dot(a: readonly number[], b: readonly number[]): number {
  return a.reduce((total, value, index) => total + value * b[index], 0);
}

export function unit(vector: readonly number[]): number[] {
  const length = Math.sqrt(dot(vector, vector));
  return vector.map((value) => value / length);
}

/** A unit vector, with every direction equally likely. */
export function randomDirection(length: number, random: Random): number[] {
  return unit(vectorOf(length, () => normal(random)));
}
