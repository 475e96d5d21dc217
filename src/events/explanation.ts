import type { Row } from "../features/row.js";
import type { Reason } from "../model/explanation/reasons.js";
import { LEAST_EFFECT } from "../model/explanation/variants.js";
import { type ExplainOptions, MOST_REASONS, resolveExplainOptions } from "../model/options.js";
import { type Explanation, logOddsOf, type Prediction } from "../model/predictor.js";
import type { ReadEvent } from "./event-reader.js";
import type { EventMachine } from "./machine.js";

/** The classifier's explanation, with each derived feature and its code put in words. */
export function explainEvent(machine: EventMachine, event: ReadEvent, options: ExplainOptions = {}): Explanation {
  const { features, model } = machine;
  const { limit } = resolveExplainOptions(options);
  // Making the row adds to the event's fields.
  const given = { ...event.fields };
  const { fields, derivedNames, codes, firstCode, codeCount } = machine.rowOf(event);
  const derived = derivedNames.slice(0, codeCount).map((name, place) => [name, codes[firstCode + place]]);
  const row = { ...fields, ...Object.fromEntries(derived) };
  const { reasons, ...prediction } = model.explain(row, { limit: MOST_REASONS });

  const chosen = Object.keys(prediction.probabilities).indexOf(String(prediction.label));
  const logOdds = ({ probabilities }: Prediction): number =>
    logOddsOf(Float64Array.from(Object.values(probabilities)), chosen);
  // An event's row lists the string fields that it lacks, which the classifier cannot know.
  const effectOf = ({ field, kind, value, effect, method }: Reason): number => {
    if (kind !== "category" || method !== undefined) return effect;
    const { [field]: held, ...rest } = given;
    if (held !== value && !(Array.isArray(held) && held.length === 1)) return effect;
    return logOdds(prediction) - logOdds(model.predict(machine.rowOf({ ...event, fields: rest }) as unknown as Row));
  };
  const inWords = reasons
    .map((reason) => ({
      ...reason,
      ...features.describe(reason.field, Number(reason.value)),
      effect: effectOf(reason),
    }))
    .filter(({ effect }) => Math.abs(effect) >= LEAST_EFFECT)
    .sort((a, b) => Math.abs(b.effect) - Math.abs(a.effect));
  return { ...prediction, reasons: inWords.slice(0, limit) };
}
