import { type Rows, rowObjects } from "../table.js";

/** A column that would make a better label than the last. */
export interface LikelyLabel {
  name: string;
  /** Whether its name or its values say so, and not only their number. */
  isPlain: boolean;
  /** Whether it holds values such as `spam` or `benign`. */
  hasClassNames: boolean;
}

const LABEL_NAME =
  /(^|[^a-z])(fraud\w*|spam|target|label|class|outcome|churn\w*|default\w*|anomaly|attack|y)($|[^a-z])/i;
const MOST_CLASSES = 50;
const SAMPLE_ROWS = 1000;

const isClassName = (value: string): boolean => /^(spam|ham|fraud|benign|attack|normal)\.?$/i.test(value);

/** A name that is hardly ever a field's. */
export function isOutcomeName(name: string): boolean {
  return /^(is[_ ]?)?(fraud(ulent)?|spam|target|attack|anomaly|churn(ed)?)([_ ]?(bool|flag|label|found|reported))?$/i.test(
    name,
  );
}

/** Judges by each column's first values. A rare class may not be among them. */
export function findLikelyLabel(
  names: readonly string[],
  valuesOf: (place: number) => readonly string[],
): LikelyLabel | undefined {
  const columns = names.map((name, place) => ({ name, classes: [...new Set(valuesOf(place))] }));
  const labelLike = columns.filter(({ name, classes }) => {
    if (classes.length === 0 || classes.length > MOST_CLASSES) return false;
    return LABEL_NAME.test(name.replace(/([a-z])([A-Z])/g, "$1 $2")) || classes.some(isClassName);
  });
  // Many a field is "normal" or not.
  const plain = labelLike.findLast(({ classes }) => classes.length <= 2 && !classes.includes("normal"));
  const likely = plain ?? labelLike.at(-1) ?? columns.findLast(({ classes }) => classes.length === 2);
  return likely && { name: likely.name, isPlain: likely === plain, hasClassNames: likely.classes.some(isClassName) };
}

/** For a reader that keeps no sample of its cells: judges by the first rows that it made. */
export function findLikelyLabelIn(rows: Rows): LikelyLabel | undefined {
  const values = new Map<string, string[]>();
  for (const row of rowObjects(rows, 0, Math.min(rows.length, SAMPLE_ROWS))) {
    for (const [name, value] of Object.entries(row)) {
      if (typeof value === "object") continue;
      if (!values.get(name)?.push(String(value))) values.set(name, [String(value)]);
    }
  }
  const columns = [...values.values()];
  return findLikelyLabel([...values.keys()], (place) => columns[place]);
}
