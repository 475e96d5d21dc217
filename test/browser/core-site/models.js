/** Loads a model, or else makes one, then predicts, observes and learns the rows. Node and the page both run this. */
export function carryOn(Classifier, { saved, options, stream }) {
  const { rows, labels } = JSON.parse(stream);
  const model = saved ? Classifier.load(saved) : new Classifier(options);
  const predictions = JSON.stringify([model.predictMany(rows), rows.slice(0, 5).map((row) => model.explain(row))]);
  model.observe(rows);
  model.learnMany(rows, labels);
  const bytes = model.save();
  model.dispose();
  return { predictions, bytes };
}

/** The same for events, which are scored and then labelled by id. */
export function carryOnEvents(EventClassifier, { saved, options, stream }) {
  const { events, ids, labels } = JSON.parse(stream);
  const model = saved ? EventClassifier.load(saved) : new EventClassifier(options);
  const predictions = JSON.stringify([model.explain(events[0]), model.scoreMany(events, { ids })]);
  model.labelMany(ids.slice(0, labels.length), labels);
  const bytes = model.save();
  model.dispose();
  return { predictions, bytes };
}
