import type { ExplainOptions } from "../model/options.js";
import type { Explanation } from "../model/predictor.js";
import type { ReadEvent } from "./event-reader.js";
import type { EventMachine } from "./machine.js";

/** The classifier's explanation, with each derived feature and its code put in words. */
export function explainEvent(machine: EventMachine, event: ReadEvent, options: ExplainOptions = {}): Explanation {
  const { features, model } = machine;
  const { fields, derivedNames, codes, firstCode, codeCount } = machine.rowOf(event);
  const derived = derivedNames.slice(0, codeCount).map((name, place) => [name, codes[firstCode + place]]);
  const { reasons, ...prediction } = model.explain({ ...fields, ...Object.fromEntries(derived) }, options);
  const inWords = reasons.map((reason) => ({ ...reason, ...features.describe(reason.field, Number(reason.value)) }));
  return { ...prediction, reasons: inWords };
}
