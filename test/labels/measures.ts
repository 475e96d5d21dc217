// Measures of outcomes, each a `{ probability, isFlagged, isRare }`.

export const mean = (outcomes, key) => outcomes.reduce((total, each) => total + Number(each[key]), 0) / outcomes.length;

/** The mean, over the rare rows, of the precision at their probability. Rows that tie are flagged together. */
export function averagePrecision(outcomes) {
  const rising = (some) => Float64Array.from(some, ({ probability }) => probability).sort();
  const [all, rare] = [rising(outcomes), rising(outcomes.filter(({ isRare }) => isRare))];
  let [total, below] = [0, 0];
  for (const probability of rare) {
    while (all[below] < probability) below++;
    total += (rare.length - rare.indexOf(probability)) / (all.length - below);
  }
  return total / rare.length;
}
