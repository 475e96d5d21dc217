import { type Cell, type Column, shareOf } from "./column-sample.js";

const wordSet = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));

const ID_WORDS = wordSet("id uid uuid guid key hash token");
const ENTITY_WORDS = wordSet(`
  account address app author buyer card carrier channel client cookie customer dest destination device domain driver dst
  email host ip item member merchant origin os patient payee payer phone player product publisher receiver recipient
  seller sender session shop site sku src store terminal user username vendor`);
/** Quantities and kinds, which an entity has but is not. */
const ATTRIBUTE_WORDS = wordSet(`
  age amount amt balance bytes category cents cost count country currency day days delay distance duration fee gender
  height hour kind latency length level limit method minute month ms price qty quantity rate rating score seconds size
  state status temperature time total type value week weekday weight width year`);

const MAX_IDS = 5;
/** With fewer values, and no name to go by, a column is a category. */
const MIN_UNNAMED_VALUES = 10;
const MIN_NAMED_VALUES = 3;

/** The names of the columns that seem to say who or what an event is about, in the file's order. */
export function findIdColumns(columns: readonly Column[]): string[] {
  const found = columns.filter(holdsIds);
  const best = [...found].sort((a, b) => Number(isNamedAsId(b)) - Number(isNamedAsId(a))).slice(0, MAX_IDS);
  return found.filter((column) => best.includes(column)).map(({ name }) => name);
}

function isNamedAsId({ words }: Column): boolean {
  return words.some((word) => ID_WORDS.has(word) || namesEntity(word));
}

function namesEntity(word: string): boolean {
  return ENTITY_WORDS.has(word.replace(/id$/, ""));
}

function holdsIds(column: Column): boolean {
  const { words, values } = column;
  if (!ID_WORDS.has(words.at(-1) ?? "") && words.some((word) => ATTRIBUTE_WORDS.has(word))) return false;
  const isNumeric = values.every((value) => Number.isFinite(Number(value)));
  if (isNumeric && !values.every((value) => Number.isInteger(Number(value)))) return false;
  const counts = countValues(isNumeric ? values.map(Number) : values);
  // The row's own id has no history. Customers may be too many to come twice in a sample.
  if (counts.size > 0.99 * values.length) return words.some(namesEntity);
  if (isNamedAsId(column)) return counts.size >= MIN_NAMED_VALUES;
  if (counts.size < MIN_UNNAMED_VALUES) return false;
  if (!isNumeric) return shareOf(values, (value) => /\s/.test(`${value}`)) < 0.1;
  const numbers = values.map(Number);
  return numbers.every((value) => value >= 0) && jumps(numbers) && (isFlat(numbers) || isUneven(counts));
}

function countValues(values: readonly Cell[]): Map<Cell, number> {
  const counts = new Map<Cell, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return counts;
}

function quantiles(numbers: readonly number[], shares: readonly number[]): number[] {
  const sorted = Float64Array.from(numbers).sort();
  return shares.map((share) => sorted[Math.round(share * (sorted.length - 1))]);
}

/** A sensor's reading or a counter stays near its last value, and an id does not. */
function jumps(numbers: readonly number[]): boolean {
  const steps = numbers.slice(1).map((value, i) => Math.abs(value - numbers[i]));
  const [low, high] = quantiles(numbers, [0.25, 0.75]);
  return quantiles(steps, [0.75])[0] > (high - low) / 2;
}

/** Ids fill their range, so the middle half of them takes half of it. Quantities bunch, with thin tails. */
function isFlat(numbers: readonly number[]): boolean {
  const [least, low, high, most] = quantiles(numbers, [0, 0.25, 0.75, 1]);
  return high - low >= 0.4 * (most - least);
}

/** A busy id says nothing of the next one up, while neighbouring quantities differ in count only by chance. */
function isUneven(counts: ReadonlyMap<Cell, number>): boolean {
  let squares = 0;
  let chance = 0;
  // The least value is left out, since many quantities are mostly zero.
  const least = Math.min(...[...counts.keys()].map(Number));
  for (const [value, count] of counts) {
    if (value === least) continue;
    const next = counts.get(Number(value) + 1) ?? 0;
    squares += (count - next) ** 2 / (count + next);
    chance++;
  }
  return squares > 2.5 * chance;
}
