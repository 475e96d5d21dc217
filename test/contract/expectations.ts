import { expect } from "vitest";

/** Every prediction has a finite probability for each class, they sum to 1, and so do the members' weights. */
export function expectSound(model, rows) {
  const { classes, members } = model.status();
  const names = classes.map(String).sort();
  const isShares = (shares) =>
    shares.every((share) => share >= 0 && share <= 1 + 1e-9) &&
    Math.abs(shares.reduce((total, share) => total + share, 0) - 1) < 1e-6;
  const predictions = model.predictMany(rows);
  expect(predictions).toHaveLength(rows.length);
  const unsound = predictions.find(
    ({ label, probabilities }) =>
      !classes.includes(label) ||
      !isShares(Object.values(probabilities)) ||
      String(Object.keys(probabilities).sort()) !== String(names),
  );
  expect(unsound).toBeUndefined();
  if (members.length > 0) expect(members.map(({ weight }) => weight)).toSatisfy(isShares);
}

/** Each class's recall, because accuracy would pass a model that never predicts the rare one. */
export function expectLearned(model, { rows, labels }, leastRecall = 0.8) {
  expectSound(model, rows);
  const predictions = model.predictMany(rows);
  for (const label of new Set(labels)) {
    const own = predictions.filter((_, index) => labels[index] === label);
    const recall = own.filter((prediction) => prediction.label === label).length / own.length;
    expect(recall, `recall of ${label}`).toBeGreaterThanOrEqual(leastRecall);
  }
}

/** All that a user can see of a model, but for its bytes: spare capacity may follow the sizes of calls. */
export function outcome(model, rows) {
  const { bytes: _bytes, ...status } = model.status();
  return { status, predictions: model.predictMany(rows) };
}

/** Makes a value on first use and keeps it, so that tests can share what a reference model gave. */
export function once(make) {
  let value: unknown;
  return () => {
    value ??= make();
    return value;
  };
}

export function expectSame(model, reference, rows) {
  expect(outcome(model, rows)).toEqual(outcome(reference, rows));
}
