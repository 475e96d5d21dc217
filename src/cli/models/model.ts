import { EventClassifier } from "../../events/event-classifier.js";
import { MISSING_FIELDS } from "../../events/field-catalogue.js";
import type { Classifier } from "../../index.js";
import type { Status } from "../../model/status.js";

export type Model = Classifier | EventClassifier;

/** The fields that the model has learned from a file's columns, without those that it derives from history. */
export function columnFields(model: Model): Status["fields"] {
  const { fields } = model.status();
  if (!(model instanceof EventClassifier)) return fields;
  const { time, entities } = model.options;
  const pairs = entities.flatMap((first) => entities.map((second) => `${first} with ${second}`));
  // A derived field is named for its subject, as in "card: events, last day".
  const subjects = [...(time === undefined ? [] : [time]), ...entities, ...pairs, "all events"];
  const isDerived = (name: string) => name === MISSING_FIELDS || subjects.some((each) => name.startsWith(`${each}: `));
  return Object.fromEntries(Object.entries(fields).filter(([name]) => !isDerived(name)));
}

/** The columns that hold a model's time and entities. A `Classifier` has none. */
export function eventColumnsOf(model: Model): string[] {
  if (!(model instanceof EventClassifier)) return [];
  const { time, entities } = model.options;
  return time === undefined ? [...entities] : [time, ...entities];
}
