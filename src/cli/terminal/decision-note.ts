import type { Classifier } from "../../index.js";

/** Kappa, precision and recall follow the decision rule as much as the learner, so a reader must know of a difference. */
export function decisionNote(learners: readonly Classifier["options"][]): string | undefined {
  const rules = learners.map(({ decision }) => JSON.stringify(decision));
  if (new Set(rules).size < 2) return undefined;
  const usersOf = (rule: string) => learners.filter((_, i) => rules[i] === rule).map(({ learner }) => learner);
  const groups = [...new Set(rules)].map((rule) => `${rule} for ${usersOf(rule).join(", ")}`);
  return `The decision rule is ${groups.join(" but ")}. To give all the same, add --set decision=adaptive.`;
}
