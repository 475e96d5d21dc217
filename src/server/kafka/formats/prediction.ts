import type { Id, ServedPrediction } from "../../service.js";
import { toJson } from "./parse.js";

/** Writes the messages of one model's predictions. What they share is serialised once, which is most of the work. */
export function predictionWriter(
  model: string,
  modelVersion: number,
): (id: Id | undefined, prediction: ServedPrediction) => string {
  const start = toJson({ model, modelVersion }).slice(0, -1);
  let classes: [name: string, key: string][] | undefined;
  return (id, { label, probabilities, audit }) => {
    classes ??= Object.keys(probabilities).map((name, at) => [name, `${at > 0 ? "," : ""}${JSON.stringify(name)}:`]);
    let text = id === undefined ? start : `${start},"id":${JSON.stringify(id)}`;
    if (audit) text += ',"audit":true';
    text += `,"label":${JSON.stringify(label)},"probabilities":{`;
    for (const [name, key] of classes) text += key + probabilities[name];
    return `${text}}}`;
  };
}
