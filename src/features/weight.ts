import { LIMITS } from "./limits.js";
import { describe, Refusal } from "./refusal.js";

export function checkWeight(weight: unknown): number {
  const { leastWeight, mostWeight } = LIMITS;
  if (typeof weight === "number" && weight >= leastWeight && weight <= mostWeight) return weight;
  throw new Refusal(`the weight must be a number from ${leastWeight} to ${mostWeight}, not ${describe(weight)}`);
}
