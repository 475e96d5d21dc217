// Prints a table row on a log's memory. It has a process to itself, since neither the WASM heap nor resident memory shrinks.
// Run: node --expose-gc footprint.js (sizes | growth) ENTRY_AS_JSON MAX_ROWS
import type { EventClassifier } from "../../src/events/index.js";
import { LABEL_PATTERNS, playSteps, stepsOf } from "./label-patterns.js";
import { firstRows, type Log, loadLog } from "./logs.js";
import { BATCH_EVENTS, modelFor } from "./ours.js";
import { fixed, printRow, REPORTED_PASSES } from "./table.js";
import { repeated } from "./variants.js";

const NEVER = 1e12;

/** Live objects, buffers and the WASM heap. */
function processBytes(): number {
  if (globalThis.gc === undefined) throw new Error("run this with --expose-gc");
  // Buffers are counted as freed only after a second collection.
  globalThis.gc();
  globalThis.gc();
  const { heapUsed, external } = process.memoryUsage();
  return heapUsed + external;
}

/** No label comes and nothing expires, so what grows is history and, with ids, the waiting events. */
function scoreAll(log: Log, withIds: boolean): { model: EventClassifier; grown: number } {
  const before = processBytes();
  const model = modelFor(log, { feedback: { maxAgeSeconds: NEVER } });
  for (let start = 0; start < log.events.length; start += BATCH_EVENTS) {
    const batch = log.events.slice(start, start + BATCH_EVENTS);
    model.scoreMany(batch, withIds ? { ids: batch.map((_, row) => `event-${start + row}`) } : {});
  }
  return { model, grown: processBytes() - before };
}

function sizes(log: Log): string[] {
  // The first run takes the one-off costs. All stay alive, so that none reuses another's memory.
  const runs = [scoreAll(firstRows(log, 5 * BATCH_EVENTS), true), scoreAll(log, false), scoreAll(log, true)];
  const [, withoutIds, withIds] = runs;
  const { entities, historyBytes, waiting, ledgerBytes } = withIds.model.status();
  for (const { model } of runs) model.dispose();
  const history = [entities, historyBytes / entities, withoutIds.grown / entities];
  const ledger = [waiting, ledgerBytes / waiting, (withIds.grown - withoutIds.grown) / waiting];
  return [...history, ...ledger].map((figure) => fixed(figure, 0));
}

/** The caps are what one pass holds, so the second reaches them. */
function growth(log: Log): string[] {
  const { events, entities } = log;
  const ids = entities.map((name) => new Set(events.map((event) => event[name])).size);
  const maxEntities = ids.reduce((total, count) => total + count);
  const before = processBytes();
  const model = modelFor(log, { maxEntities, feedback: { maxRows: events.length, correctionSeconds: NEVER } });
  const play = (pass: number): void => {
    const again = repeated(log, pass);
    playSteps(model, again, stepsOf(again, LABEL_PATTERNS[0], BATCH_EVENTS), pass * events.length);
  };
  const cells: string[] = [];
  for (let pass = 1; pass <= Math.max(...REPORTED_PASSES); pass++) {
    play(pass - 1);
    if (!REPORTED_PASSES.includes(pass)) continue;
    const megabytes = [model.status().bytes, processBytes() - before, process.memoryUsage.rss()];
    cells.push(megabytes.map((bytes) => fixed(bytes / 1e6, 1)).join(" / "));
  }
  return [fixed(maxEntities, 0), fixed(events.length, 0), ...cells];
}

const [measure, entry, maxRows] = process.argv.slice(2);
const log = await loadLog(JSON.parse(entry), Number(maxRows));
printRow([log.name, ...(measure === "sizes" ? sizes(log) : growth(log))]);
