import { LIMITS } from "./limits.js";
import { describe, Refusal } from "./refusal.js";

/** `refuser` names the learner, if it is one that cannot honour weights. */
export function checkWeight(weight: unknown, refuser?: string): number {
  if (refuser !== undefined && weight !== 1) throw new Refusal(`learner "${refuser}" takes no weight other than 1`);
  const { leastWeight, mostWeight } = LIMITS;
  if (typeof weight === "number" && weight >= leastWeight && weight <= mostWeight) return weight;
  throw new Refusal(`the weight must be a number from ${leastWeight} to ${mostWeight}, not ${describe(weight)}`);
}
