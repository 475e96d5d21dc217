import type { FieldValue } from "../../src/features/row.js";
import type { Schedule } from "../label-schedule.js";
import type { LoadedStream, Stream } from "../suite.js";

interface IndexedLabels {
  /** In order of first appearance. */
  readonly classes: readonly string[];
  readonly indices: Int32Array;
}

export interface Input {
  readonly stream: Omit<Stream, "file">;
  readonly labels: IndexedLabels;
  readonly schedule: Schedule;
  /** The files that drivers/README.md describes, so that no driver needs a file reader of its own. */
  readonly files: Readonly<Record<string, string | Int32Array | Float32Array | Float64Array>>;
}

/** File readers make no other kind of row. */
type Fields = Readonly<Record<string, FieldValue>>;

export function inputOf({ rows, labels: names, ...stream }: LoadedStream, schedule: Schedule): Input {
  const records = rows as readonly Fields[];
  const labels = indexLabels(names);
  const features = stream.kind === "text" ? { "texts.json": textsOf(records) } : matrixOf(records, stream.kind);
  return { stream, labels, schedule, files: { ...features, "labels.i32": labels.indices, ...arrivalsOf(schedule) } };
}

/** The same stream, ending after so many chunks. */
export function prefixOf(input: Input, chunks: number): Input {
  const schedule = { ...input.schedule, arrivals: input.schedule.arrivals.slice(0, chunks) };
  return { ...input, schedule, files: { ...input.files, ...arrivalsOf(schedule) } };
}

function indexLabels(labels: readonly string[]): IndexedLabels {
  const classes = new Map<string, number>();
  const indices = Int32Array.from(labels, (label) => indexIn(classes, label));
  return { classes: [...classes.keys()], indices };
}

function arrivalsOf({ arrivals }: Schedule) {
  const offsets = new Int32Array(arrivals.length + 1);
  for (const [index, rows] of arrivals.entries()) offsets[index + 1] = offsets[index] + rows.length;
  return { "arrivals.i32": Int32Array.from(arrivals.flat()), "arrival-offsets.i32": offsets };
}

function textsOf(rows: readonly Fields[]): string {
  return JSON.stringify(rows.map((row) => Object.values(row).join("\n")));
}

/** The fields that ever hold a string. */
function categoryFields(rows: readonly Fields[]): Set<string> {
  const names = new Set<string>();
  for (const row of rows) for (const name in row) if (typeof row[name] === "string") names.add(name);
  return names;
}

function matrixOf(rows: readonly Fields[], kind: Stream["kind"]) {
  const categorical = categoryFields(rows);
  const columnsByName = new Map<string, number>();
  const categories: Map<string, number>[] = [];
  const offsets = [0];
  const columns: number[] = [];
  const values: number[] = [];
  const levels: number[] = [];

  function add(name: string, cell: number | string): void {
    const column = indexIn(columnsByName, name);
    categories[column] ??= new Map();
    levels[column] ??= 0;
    const value = typeof cell === "string" ? indexIn(categories[column], cell) : cell;
    // Words are nominal: read as numbers, they cost MOA's forest 0.10 of kappa on spam.
    if ((typeof cell === "string" || kind === "words") && value >= levels[column]) levels[column] = value + 1;
    if (value === 0) return;
    columns.push(column);
    values.push(value);
  }

  for (const row of rows) {
    for (const [name, cell] of Object.entries(row)) {
      if (cell === null || cell === undefined || Number.isNaN(cell)) add(name, Number.NaN);
      // A number among categories is one more level, and must not pass for another's code.
      else if (categorical.has(name)) add(name, String(cell));
      else if (typeof cell !== "object") add(name, typeof cell === "boolean" ? Number(cell) : cell);
      else for (let i = 0; i < cell.indices.length; i++) add(`${name}[${cell.indices[i]}]`, cell.values[i]);
    }
    // A cell that is left out reads as 0, which is the first level's code.
    for (const name of categorical) if (!(name in row)) add(name, Number.NaN);
    offsets.push(columns.length);
  }
  return {
    "offsets.i32": Int32Array.from(offsets),
    "columns.i32": Int32Array.from(columns),
    "values.f64": Float64Array.from(values),
    "levels.i32": Int32Array.from(levels),
  };
}

/** A new key takes the next index. */
function indexIn(indices: Map<string, number>, key: string): number {
  const index = indices.get(key) ?? indices.size;
  if (index === indices.size) indices.set(key, index);
  return index;
}
