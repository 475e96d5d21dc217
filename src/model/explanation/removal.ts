import type { SparseVector } from "../../features/row.js";
import type { FlatRow, Part } from "./parts.js";

/** The row as a user would write it without the parts. Numbers in dense columns stay. */
export function without(row: FlatRow, parts: readonly Part[]): FlatRow {
  const byField = new Map<string, Part[]>();
  for (const part of parts) {
    const { field } = part.subject;
    if (part.column < 0 && !byField.get(field)?.push(part)) byField.set(field, [part]);
  }
  const rest = { ...row };
  for (const [field, own] of byField) rest[field] = valueWithout(row[field], own);
  return rest;
}

function valueWithout(value: unknown, parts: readonly Part[]): unknown {
  const isSet = Array.isArray(value);
  if (parts.every(({ subject }) => subject.kind === "word")) {
    const texts = cut(isSet ? value : [String(value)], parts);
    return isSet ? texts : texts[0];
  }
  const gone = new Set(parts.map(({ subject }) => subject.value));
  if (isSet) return value.filter((item) => !gone.has(item));
  if (typeof value !== "object") return null;
  const { indices, values } = value as SparseVector;
  return { indices, values: Array.from(values, (each, entry) => (gone.has(indices[entry]) ? 0 : each)) };
}

function cut(texts: readonly string[], words: readonly Part[]): string[] {
  // Words never overlap, so sorted bounds are starts and ends in turn.
  const bounds = Int32Array.from(words.flatMap((word) => word.bounds)).sort();
  let next = 0;
  let start = 0;
  return texts.map((text) => {
    let kept = "";
    let from = 0;
    while (bounds[next] < start + text.length) {
      kept += text.slice(from, bounds[next++] - start);
      from = bounds[next++] - start;
    }
    start += text.length;
    return kept + text.slice(from);
  });
}
