export interface Ageing {
  now: number;
  even: number;
  horizon: number;
}

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

export function importancesOf(weights: Float32Array, times: Float64Array, { now, even, horizon }: Ageing): number[] {
  return Array.from(weights, (weight, row) => {
    const age = now - times[row];
    return weight * Math.max(1e-6, 1 / Math.sqrt(1 + age / even) / (1 + (age / horizon) ** 4));
  });
}

/** The importance that one pick stands for, once the rows above it have taken a place each. */
function stepFor(importances: number[], wanted: number): number {
  if (importances.length <= wanted) return 0;
  let step = sum(importances) / wanted;
  for (let pass = 0; pass < 3; pass++) {
    const light = importances.filter((importance) => importance < step);
    const places = wanted - (importances.length - light.length);
    if (places > 0) step = sum(light) / places;
  }
  return step;
}

/** Lays the light rows end to end, and throws one dart into each step of that line. */
export function sampleRows(
  weights: Float32Array,
  times: Float64Array,
  ageing: Ageing,
  wanted: number,
  seed: number,
  discount: boolean,
): { chosen: number[]; weights: number[] } {
  const importances = importancesOf(weights, times, ageing);
  const step = stepFor(importances, wanted);
  let state = seed;
  const darts = Array.from({ length: wanted }, (_, index) => {
    const dart = step * (index + state / 2 ** 32);
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return dart;
  });
  const picks = { chosen: [] as number[], weights: [] as number[] };
  let passed = 0;
  importances.forEach((importance, row) => {
    const isHeavy = importance >= step;
    const from = passed;
    if (!isHeavy) passed += importance;
    const hits = darts.filter((dart) => dart >= from && dart < passed).length;
    if (!isHeavy && hits === 0) return;
    const standsFor = isHeavy ? importance : hits * step;
    picks.chosen.push(row);
    picks.weights.push(discount ? standsFor : (standsFor / importance) * weights[row]);
  });
  return picks;
}
