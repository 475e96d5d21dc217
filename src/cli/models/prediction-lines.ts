import { listClasses } from "../../evaluate/protocols/forecast.js";
import { EventClassifier } from "../../events/event-classifier.js";
import type { Classifier, Prediction, Row } from "../../index.js";
import { internalsOf } from "../../model/classifier.js";
import { type Rows, rowObjects, sourceOf } from "../../streams/table.js";
import type { Model } from "./model.js";

type Ids = readonly unknown[] | undefined;

/** A line of JSON for each row. Each event joins the history of those after it, in memory only, and waits for no label. */
export function predictionLines(model: Model, rows: Rows, ids: Ids, explains = false): string[] {
  const lineOf = (prediction: Prediction, row: number): string => JSON.stringify({ id: ids?.[row], ...prediction });
  if (explains) return rowObjects(rows).map((row, index) => lineOf(explain(model, row), index));
  return model instanceof EventClassifier
    ? model.scoreMany(rowObjects(rows)).map(lineOf)
    : plainLines(model, rows, ids);
}

function explain(model: Model, row: Row): Prediction {
  const explanation = model.explain(row);
  if (model instanceof EventClassifier) model.score(row);
  return explanation;
}

/** The same text, with no object for each prediction. */
function plainLines(model: Classifier, rows: Rows, ids: Ids): string[] {
  const { predictor, classes } = internalsOf(model);
  const probabilities = predictor.probabilities(sourceOf(rows));
  const chosen = predictor.decide(probabilities);
  const { labels, names, order } = listClasses(classes);
  const labelTexts = labels.map((label) => JSON.stringify(label));
  const keys = order.map((index, place) => `${place === 0 ? "" : ","}${JSON.stringify(names[index])}:`);
  return Array.from({ length: rows.length }, (_, row) => {
    const id = ids?.[row] === undefined ? "" : `"id":${JSON.stringify(ids[row])},`;
    let line = `{${id}"label":${labelTexts[chosen[row]] ?? null},"probabilities":{`;
    for (let place = 0; place < order.length; place++)
      line += keys[place] + probabilities[row * order.length + order[place]];
    return `${line}}}`;
  });
}
