import type { Label } from "../../src/features/row.js";
import { Random } from "../../src/math/random.js";
import type { Command } from "../../src/server/engine/commands.js";
import { LoggedModel } from "../../src/server/engine/logged-model.js";
import { Replica, ScoredBatch } from "../../src/server/engine/replica.js";
import { DEFAULT_FEEDBACK, SERVER_LIMITS } from "../../src/server/limits.js";
import { type Log, millisecondsOf } from "../events/logs.js";
import { averagePrecision } from "../events/measures.js";

/** What is lost when replicas see each other's events only in snapshots. It needs no broker, and reads no clock. */
export function printStaleness(log: Log, durations: readonly string[], seeds: number): void {
  const periods = durations.map(millisecondsOf);
  console.log("| log | between snapshots | seed | one replica | two replicas |\n| --- | --- | ---: | ---: | ---: |");
  periods.forEach((period, at) => {
    for (let seed = 1; seed <= seeds; seed++) {
      const [one, two] = [1, 2].map((count) => averagePrecision(log, scoresOf(log, count, period, seed)).toFixed(3));
      console.log(`| ${log.name} | ${durations[at]} | ${seed} | ${one} | ${two} |`);
    }
  });
}

/** In each period the replicas load a snapshot and score, and then the trainer gets those events and the due labels. */
function scoresOf(log: Log, replicaCount: number, period: number, seed: number): Float64Array {
  const { time, entities, positive, times, labels, delay } = log;
  const trainer = new LoggedModel(log.name, () => {
    throw new Error("no page is stored, since there are no checkpoints");
  });
  let position = 0;
  const apply = (command: Command): unknown => trainer.apply(command, ++position, 0);
  const feedback = { ...DEFAULT_FEEDBACK, maxRows: SERVER_LIMITS.rememberedRows };
  apply({ type: "create", options: { time, entities, positive, seed }, feedback });
  const random = new Random(seed);
  const scores = new Float64Array(times.length);
  for (let start = 0, labelled = 0; start < times.length; ) {
    const rows: number[] = [];
    const until = times[start] + period;
    while (times[start] <= until) rows.push(start++);
    // The worst case: an entity's events go to any replica.
    const owners = rows.map(() => Math.floor(random.fraction() * replicaCount));
    const [manifest, save] = [trainer.manifest(), trainer.machine.save(true)];
    const served = new Map<number, { label: Label | null; codes: string }>();
    for (let owner = 0; owner < replicaCount; owner++) {
      const own = rows.filter((_, at) => owners[at] === owner);
      const replica = new Replica().load(manifest, save, position);
      const batch = new ScoredBatch(manifest.since);
      const events = own.map((row) => log.events[row]);
      replica.score(events, own, false, batch).forEach(({ label, probabilities }, at) => {
        scores[own[at]] = probabilities[positive] ?? 0;
        served.set(own[at], { label, codes: batch.codes[at] });
      });
      replica.dispose();
    }
    apply({
      type: "remember",
      rows: rows.map((row) => log.events[row]),
      ids: rows,
      since: manifest.since,
      predicted: rows.map((row) => served.get(row)?.label ?? null),
      codes: rows.map((row) => served.get(row)?.codes ?? ""),
    });
    const ids: number[] = [];
    while (labelled < start && times[labelled] + delay <= times[start - 1]) ids.push(labelled++);
    if (ids.length > 0) apply({ type: "feedback", ids, labels: ids.map((row) => labels[row]) });
  }
  trainer.dispose();
  return scores;
}
