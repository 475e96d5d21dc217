import { readFileSync } from "node:fs";
import { join } from "node:path";
import { generate } from "../../src/evaluate/index.js";
import { readTime } from "../../src/events/time.js";
import { readRows } from "../../src/node.js";

export type Event = Readonly<Record<string, string | number | null>>;

/** An entry of a data folder's suite.json. */
export interface LogEntry {
  readonly name: string;
  /** The generated payments have none. */
  readonly file?: string;
  readonly time: string;
  readonly entities: readonly string[];
  /** From an event to its label, such as "7d". */
  readonly delay: string;
  readonly positive: string;
}

/** A log in memory, in order of time, so that reading its file stays out of the timings. */
export interface Log extends Omit<LogEntry, "file" | "delay"> {
  readonly events: readonly Event[];
  readonly labels: readonly string[];
  /** In Unix milliseconds. */
  readonly times: readonly number[];
  /** In milliseconds. */
  readonly delay: number;
}

const PAYMENTS: LogEntry = {
  name: "payments",
  time: "time",
  entities: ["card", "merchant", "device"],
  delay: "7d",
  positive: "fraud",
};

const UNITS: Readonly<Record<string, number>> = { s: 1_000, m: 60_000, h: 3_600_000, d: 86_400_000 };

export function millisecondsOf(duration: string): number {
  const match = /^(\d+(?:\.\d+)?)([smhd])$/.exec(duration);
  if (match === null) throw new Error(`"${duration}" is no duration such as 90s, 30m, 6h or 7d`);
  return Number(match[1]) * UNITS[match[2]];
}

/** The suite's logs, or those of them that are named. With no folder, the suite is the generated payments. */
export function readEntries(folder: string | undefined, names?: readonly string[]): LogEntry[] {
  const entries = folder === undefined ? [PAYMENTS] : entriesIn(folder);
  const unknown = names?.find((name) => !entries.some((entry) => entry.name === name));
  if (unknown !== undefined) throw new Error(`the suite has no log "${unknown}"`);
  return entries.filter(({ name }) => names?.includes(name) ?? true);
}

export async function loadLog(entry: LogEntry, maxRows = Number.POSITIVE_INFINITY): Promise<Log> {
  const events: Event[] = [];
  const labels: string[] = [];
  for await (const batch of await batchesOf(entry)) {
    if (batch.labels.includes(null)) throw new Error(`${entry.name} has a row without a label`);
    events.push(...(batch.rows.slice(0, maxRows - events.length) as Event[]));
    labels.push(...(batch.labels.slice(0, maxRows - labels.length) as string[]));
    if (events.length === maxRows) break;
  }
  const times = events.map((event) => readTime(event[entry.time], entry.time, undefined));
  const early = times.findIndex((time, row) => time < times[row - 1]);
  if (early >= 0) throw new Error(`row ${early + 1} of ${entry.name} is earlier than the one before it`);
  return { ...entry, events, labels, times, delay: millisecondsOf(entry.delay) };
}

export function firstRows(log: Log, count: number): Log {
  const { events, labels, times } = log;
  return { ...log, events: events.slice(0, count), labels: labels.slice(0, count), times: times.slice(0, count) };
}

function entriesIn(folder: string): LogEntry[] {
  const entries: Required<LogEntry>[] = JSON.parse(readFileSync(join(folder, "suite.json"), "utf8"));
  return entries.map((entry) => ({ ...entry, file: join(folder, entry.file) }));
}

async function batchesOf({ file, entities }: LogEntry) {
  if (file !== undefined) {
    return readRows(file, { fields: Object.fromEntries(entities.map((name) => [name, "category"])) });
  }
  return Array.from(generate("payments"), ({ rows, labels }) => ({
    rows: rows.map(({ id: _, ...event }) => event),
    labels: labels as (string | null)[],
  }));
}
