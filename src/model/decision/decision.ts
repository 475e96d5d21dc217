import * as v from "valibot";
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

const cost = v.pipe(v.number(), v.finite(), v.gtValue(0));
const target = v.pipe(v.number(), v.gtValue(0), v.ltValue(1));
const forms = v.union([
  v.picklist(["adaptive", "argmax"]),
  v.strictObject({ threshold: v.pipe(v.number(), v.minValue(0), v.maxValue(1)) }),
  v.strictObject({ costs: v.pipe(v.strictObject({ falsePositive: cost, falseNegative: cost }), v.transform(freeze)) }),
  v.strictObject({ precision: target }),
  v.strictObject({ recall: target }),
  v.strictObject({ flagShare: v.pipe(target, v.minValue(1e-6)) }),
]);

/** Gives a frozen copy. It checks apart from parsing, so that every fault gets the one message that lists the forms. */
export const decisionOption = v.pipe(
  v.custom<Decision>(
    (given) => v.is(forms, given),
    'must be "adaptive", "argmax", { threshold } from 0 to 1, { precision } or { recall } between 0 and 1, ' +
      "{ flagShare } from 0.000001 to below 1, or { costs: { falsePositive, falseNegative } } above 0",
  ),
  v.transform((given): Decision => freeze(v.parse(forms, given))),
);

function freeze<Value>(value: Value): Value {
  return Object.freeze(value);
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
