/** Learns a list of `{ row, label, weight }`. */
export function learn(model, examples) {
  model.learnMany(
    examples.map(({ row }) => row),
    examples.map(({ label }) => label),
    { weights: examples.map(({ weight = 1 }) => weight) },
  );
}
