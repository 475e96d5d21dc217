import { cpus } from "node:os";
import { ENTITIES, type HistoryRates } from "./history.js";
import { LABEL_BATCH, LABEL_RATE, type Latency, type Phase, REQUEST_RATE } from "./latency.js";
import { HEAVY_BATCH, HEAVY_CLIENTS, type Learning } from "./learning.js";
import { MIX, type Resident, type Soak } from "./soak.js";
import type { Tally } from "./tally.js";
import { BATCH_ROWS, CONNECTIONS, type Throughput } from "./throughput.js";
import type { Plan } from "./workload.js";

export interface Goal {
  readonly cells: [work: string, measured: string, against: string, ratio: string, goal: string];
  /** Nothing if the run was too short to tell. */
  readonly isMet: boolean | undefined;
  readonly tallies: Record<string, Tally>;
  readonly method?: string;
}

const SOAK_MINUTES = 10;
const LEVEL = 1.1;
/** A run that fell below this share of its rates did not apply the load that the goal names. */
const KEPT_PACE = 0.97;

const whole = (value: number): string => Math.round(value).toLocaleString("en-US");
const times = (ratio: number): string => `${ratio.toFixed(2)}x`;
const delays = (phase: Phase): string =>
  `${phase.percentile(0.99).toFixed(2)} ms (median ${phase.percentile(0.5).toFixed(2)})`;

export function throughputGoals({ echo, single, batch }: Throughput): Goal[] {
  const goal = (work: string, tally: Tally, rows: number, least: number): Goal => {
    const ratio = (rows * tally.rate) / echo.rate;
    const against = `echo: ${whole(echo.rate)} requests/s`;
    return {
      cells: [work, `${whole(rows * tally.rate)} rows/s`, against, times(ratio), `at least ${least}x`],
      isMet: ratio >= least,
      tallies: { predict: tally, echo },
    };
  };
  const method = `Rates: autocannon with ${CONNECTIONS} connections. The echo route gets the single-row bodies.`;
  return [
    { ...goal("single-row predictions", single, 1, 0.9), method },
    goal(`batches of ${BATCH_ROWS}`, batch, BATCH_ROWS, 10),
  ];
}

export function historyGoal({ echo, scored }: HistoryRates): Goal {
  const ratio = scored.rate / echo.rate;
  return {
    cells: [
      "single predictions with ids and history",
      `${whole(scored.rate)} rows/s`,
      `echo: ${whole(echo.rate)} requests/s`,
      times(ratio),
      "at least 0.5x",
    ],
    isMet: ratio >= 0.5,
    tallies: { predict: scored, echo },
    method:
      `History: generated payments in place of credit, with \`time\`, the entities ${ENTITIES.join(", ")}, and no default label. Each request has a new payment and id. ` +
      "The client builds each request anew, for the echo route too. The time that the learning thread takes to catch up counts.",
  };
}

export function neighbourGoal({ quiet, loaded }: Latency): Goal {
  const ratio = loaded.percentile(0.99) / quiet.percentile(0.99);
  const requestRate = Math.min(quiet.predictions.rate, loaded.predictions.rate);
  return {
    cells: [
      `p99 at ${whole(REQUEST_RATE)} requests/s while another model learns flat out`,
      delays(loaded),
      `no labels: ${delays(quiet)}`,
      times(ratio),
      "at most 5x",
    ],
    isMet: ratio <= 5 && requestRate >= KEPT_PACE * REQUEST_RATE,
    tallies: { predict: loaded.predictions, learn: loaded.learning, "predict, no labels": quiet.predictions },
    method:
      `Another model: ${HEAVY_CLIENTS} clients each send it ${whole(HEAVY_BATCH)} labels as soon as they have a reply, while a paced client times predictions. ` +
      `Served: ${whole(requestRate)} requests/s and ${whole(HEAVY_BATCH * loaded.learning.rate)} labels/s.`,
  };
}

export function learningGoal({ one, two }: Learning): Goal {
  const ratio = two.rate / one.rate;
  const cell = ({ rate }: Tally): string => `${whole(HEAVY_BATCH * rate)} labels/s`;
  return {
    cells: ["two models learning", cell(two), `one model: ${cell(one)}`, times(ratio), "at least 1.5x"],
    isMet: ratio >= 1.5,
    tallies: { "learn, two models": two, "learn, one model": one },
    method: `Learning: ${HEAVY_CLIENTS} clients in all send batches of ${whole(HEAVY_BATCH)} labels, without ids, until the last is learned.`,
  };
}

export function latencyGoal({ quiet, loaded }: Latency): Goal {
  const ratio = loaded.percentile(0.99) / quiet.percentile(0.99);
  const labelRate = loaded.learning.rate * LABEL_BATCH;
  const requestRate = Math.min(quiet.predictions.rate, loaded.predictions.rate);
  return {
    cells: [
      `p99 at ${whole(REQUEST_RATE)} requests/s with ${whole(LABEL_RATE)} labels/s`,
      delays(loaded),
      `no labels: ${delays(quiet)}`,
      times(ratio),
      "at most 3x",
    ],
    isMet: ratio <= 3 && labelRate >= KEPT_PACE * LABEL_RATE && requestRate >= KEPT_PACE * REQUEST_RATE,
    tallies: { predict: loaded.predictions, learn: loaded.learning, "predict, no labels": quiet.predictions },
    method:
      "Latency: a paced `node:http` client, not autocannon. Each millisecond it sends what is due, without waiting for replies, and it times each request from sending. " +
      `Labels go to \`learn\` in batches of ${LABEL_BATCH}, without ids. Served: ${whole(requestRate)} requests/s and ${whole(labelRate)} labels/s; the goal needs ${100 * KEPT_PACE}% of both rates. ` +
      `Learning ended at most ${whole(loaded.catchUpMilliseconds)} ms after a turn.`,
  };
}

export function memoryGoal({ minutes, memory, tallies }: Soak): Goal {
  // In the first minute the heaps grow to their working size.
  const first = Math.min(2, memory.length);
  const [early, late] = [memory[first - 1], memory[memory.length - 1]];
  const ratio = late.anonymous / early.anonymous;
  const cell = (minute: number, { anonymous, fileBacked }: Resident): string =>
    `minute ${minute}: ${whole(anonymous)} MiB (and ${whole(fileBacked)} file-backed)`;
  return {
    cells: [
      "anonymous memory under mixed load",
      cell(memory.length, late),
      cell(first, early),
      times(ratio),
      `level (at most ${LEVEL}x) over ${SOAK_MINUTES} minutes`,
    ],
    isMet: minutes < SOAK_MINUTES ? undefined : ratio <= LEVEL,
    tallies,
    method: `Mixed load: each second, ${MIX.predict} \`predict\`, ${MIX.feedback} \`feedback\` and ${MIX.learn} \`learn\` requests, of ${MIX.rows} ids each. Served in all: ${whole(tallies.predict.served)}, ${whole(tallies.feedback.served)} and ${whole(tallies.learn.served)}.`,
  };
}

export function printReport(goals: readonly Goal[], plan: Plan): void {
  console.log("| work | measured | against | ratio | goal | met | not served |");
  console.log("| --- | ---: | ---: | ---: | --- | --- | --- |");
  for (const { cells, isMet, tallies } of goals) {
    const failures = Object.entries(tallies).flatMap(([name, tally]) =>
      [...tally.failures].map(([outcome, count]) => `${name}: ${whole(count)} x ${outcome}`),
    );
    const verdict =
      isMet === undefined || !plan.warmsUp ? "too short to tell" : isMet && failures.length === 0 ? "yes" : "**no**";
    console.log(`| ${[...cells, verdict, failures.join("; ") || "none"].join(" | ")} |`);
  }
  console.log(`\n- \`auto\`, trained on the first ${whole(plan.trainingRows)} credit rows and loaded with the rest.`);
  console.log(
    `- Each figure has a new server. What is compared takes turns: ${plan.turns} each, of ${plan.seconds} s.`,
  );
  console.log("- Only 2xx replies count as served, and a goal is not met if any request was not served.");
  for (const { method } of goals) if (method !== undefined) console.log(`- ${method}`);
  console.log(`- Node ${process.versions.node} on ${cpus().length} cores of ${cpus()[0]?.model}, client included.`);
}
