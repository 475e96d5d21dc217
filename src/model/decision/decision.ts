import { isRecord } from "../../features/type-guards.js";
import * as v from "../../learners/option-schema.js";
import { isNumberIn } from "../../learners/option-types.js";
import { AdaptiveThreshold } from "./adaptive-threshold.js";
import { FlagShare } from "./flag-share.js";
import { argmax, Cutoff, type Rule } from "./rule.js";
import { ScoreHistory } from "./score-history.js";
import { Target } from "./target.js";

/** How probabilities become a label. The objects concern the `positive` class; docs/decisions.md has the details. */
export type Decision =
  | "adaptive"
  | "argmax"
  | { readonly threshold: number }
  | { readonly costs: { readonly falsePositive: number; readonly falseNegative: number } }
  | { readonly precision: number }
  | { readonly recall: number }
  | { readonly flagShare: number };

const isCost = (given: unknown): boolean => isNumberIn(given, Number.MIN_VALUE, Number.MAX_VALUE);

function isDecision(given: unknown): boolean {
  if (!isRecord(given)) return given === "adaptive" || given === "argmax";
  const [name, ...others] = Object.keys(given);
  const value = given[name];
  if (others.length > 0) return false;
  if (name === "costs")
    return (
      isRecord(value) && Object.keys(value).length === 2 && [value.falsePositive, value.falseNegative].every(isCost)
    );
  if (!isNumberIn(value, 0, 1)) return false;
  if (name === "precision" || name === "recall") return value > 0 && value < 1;
  return name === "threshold" || (name === "flagShare" && value >= 1e-6 && value < 1);
}

export const decisionOption = v.custom<Decision>(
  isDecision,
  'must be "adaptive", "argmax", { threshold } from 0 to 1, { precision } or { recall } between 0 and 1, ' +
    "{ flagShare } from 0.000001 to below 1, or { costs: { falsePositive, falseNegative } } above 0",
);

/** A copy that its caller cannot change, with its keys in a fixed order. */
export function frozenDecision(decision: Decision): Decision {
  if (typeof decision === "string") return decision;
  if (!("costs" in decision)) return Object.freeze({ ...decision });
  const { falsePositive, falseNegative } = decision.costs;
  return Object.freeze({ costs: Object.freeze({ falsePositive, falseNegative }) });
}

export function createRule(decision: Decision, history = new ScoreHistory()): Rule {
  if (decision === "adaptive") return new AdaptiveThreshold();
  if (decision === "argmax") return argmax;
  if ("threshold" in decision) return new Cutoff(decision.threshold);
  if ("precision" in decision) return new Target("precision", decision.precision);
  if ("recall" in decision) return new Target("recall", decision.recall);
  if ("flagShare" in decision) return new FlagShare(decision.flagShare, history);
  // Flagging risks (1 - p) * falsePositive, and not flagging p * falseNegative.
  return new Cutoff(1 / (1 + decision.costs.falseNegative / decision.costs.falsePositive));
}
