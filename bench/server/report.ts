import { cpus } from "node:os";
import { ENTITIES, type HistoryRates } from "./history.js";
import { LABEL_BATCH, LABEL_RATE, type Latency, type Phase, REQUEST_RATE } from "./latency.js";
import { HEAVY_BATCH, HEAVY_CLIENTS, type Learning } from "./learning.js";
import { MIX, type Resident, type Soak } from "./soak.js";
import type { Tally } from "./tally.js";
import { BATCH_ROWS, CONNECTIONS, type Throughput } from "./throughput.js";
import type { Plan } from "./workload.js";

export interface Figure {
  readonly cells: [work: string, measured: string, against: string, ratio: string];
  readonly tallies: Record<string, Tally>;
  readonly method?: string;
}

const whole = (value: number): string => Math.round(value).toLocaleString("en-US");
const times = (ratio: number): string => `${ratio.toFixed(2)}x`;
const delays = (phase: Phase): string =>
  `${phase.percentile(0.99).toFixed(2)} ms (median ${phase.percentile(0.5).toFixed(2)})`;

export function throughputFigures({ echo, single, batch }: Throughput): Figure[] {
  const figure = (work: string, tally: Tally, rows: number): Figure => {
    const ratio = (rows * tally.rate) / echo.rate;
    const against = `echo: ${whole(echo.rate)} requests/s`;
    return {
      cells: [work, `${whole(rows * tally.rate)} rows/s`, against, times(ratio)],
      tallies: { predict: tally, echo },
    };
  };
  const method = `Rates: autocannon with ${CONNECTIONS} connections. The echo route gets the single-row bodies.`;
  return [
    { ...figure("single-row predictions", single, 1), method },
    figure(`batches of ${BATCH_ROWS}`, batch, BATCH_ROWS),
  ];
}

export function historyFigure({ echo, scored }: HistoryRates): Figure {
  const ratio = scored.rate / echo.rate;
  return {
    cells: [
      "single predictions with ids and history",
      `${whole(scored.rate)} rows/s`,
      `echo: ${whole(echo.rate)} requests/s`,
      times(ratio),
    ],
    tallies: { predict: scored, echo },
    method:
      `History: generated payments in place of credit, with \`time\`, the entities ${ENTITIES.join(", ")}, and no default label. Each request has a new payment and id. ` +
      "The client builds each request anew, for the echo route too. The time that the learning thread takes to catch up counts.",
  };
}

export function neighbourFigure({ quiet, loaded }: Latency): Figure {
  const ratio = loaded.percentile(0.99) / quiet.percentile(0.99);
  const requestRate = Math.min(quiet.predictions.rate, loaded.predictions.rate);
  return {
    cells: [
      `p99 at ${whole(REQUEST_RATE)} requests/s while another model learns flat out`,
      delays(loaded),
      `no labels: ${delays(quiet)}`,
      times(ratio),
    ],
    tallies: { predict: loaded.predictions, learn: loaded.learning, "predict, no labels": quiet.predictions },
    method:
      `Another model: ${HEAVY_CLIENTS} clients each send it ${whole(HEAVY_BATCH)} labels as soon as they have a reply, while a paced client times predictions. ` +
      `Served: ${whole(requestRate)} requests/s and ${whole(HEAVY_BATCH * loaded.learning.rate)} labels/s.`,
  };
}

export function learningFigure({ one, two }: Learning): Figure {
  const ratio = two.rate / one.rate;
  const cell = ({ rate }: Tally): string => `${whole(HEAVY_BATCH * rate)} labels/s`;
  return {
    cells: ["two models learning", cell(two), `one model: ${cell(one)}`, times(ratio)],
    tallies: { "learn, two models": two, "learn, one model": one },
    method: `Learning: ${HEAVY_CLIENTS} clients in all send batches of ${whole(HEAVY_BATCH)} labels, without ids, until the last is learned.`,
  };
}

export function latencyFigure({ quiet, loaded }: Latency): Figure {
  const ratio = loaded.percentile(0.99) / quiet.percentile(0.99);
  const labelRate = loaded.learning.rate * LABEL_BATCH;
  const requestRate = Math.min(quiet.predictions.rate, loaded.predictions.rate);
  return {
    cells: [
      `p99 at ${whole(REQUEST_RATE)} requests/s with ${whole(LABEL_RATE)} labels/s`,
      delays(loaded),
      `no labels: ${delays(quiet)}`,
      times(ratio),
    ],
    tallies: { predict: loaded.predictions, learn: loaded.learning, "predict, no labels": quiet.predictions },
    method:
      "Latency: a paced `node:http` client, not autocannon. Each millisecond it sends what is due, without waiting for replies, and it times each request from sending. " +
      `Labels go to \`learn\` in batches of ${LABEL_BATCH}, without ids. Served: ${whole(requestRate)} requests/s and ${whole(labelRate)} labels/s. ` +
      `Learning ended at most ${whole(loaded.catchUpMilliseconds)} ms after a turn.`,
  };
}

export function memoryFigure({ memory, tallies }: Soak): Figure {
  // In the first minute the heaps grow to their working size.
  const first = Math.min(2, memory.length);
  const [early, late] = [memory[first - 1], memory[memory.length - 1]];
  const ratio = late.anonymous / early.anonymous;
  const cell = (minute: number, { anonymous, fileBacked }: Resident): string =>
    `minute ${minute}: ${whole(anonymous)} MiB (and ${whole(fileBacked)} file-backed)`;
  return {
    cells: ["anonymous memory under mixed load", cell(memory.length, late), cell(first, early), times(ratio)],
    tallies,
    method: `Mixed load: each second, ${MIX.predict} \`predict\`, ${MIX.feedback} \`feedback\` and ${MIX.learn} \`learn\` requests, of ${MIX.rows} ids each. Served in all: ${whole(tallies.predict.served)}, ${whole(tallies.feedback.served)} and ${whole(tallies.learn.served)}.`,
  };
}

export function printReport(figures: readonly Figure[], plan: Plan): void {
  console.log("| work | measured | against | ratio | not served |");
  console.log("| --- | ---: | ---: | ---: | --- |");
  for (const { cells, tallies } of figures) {
    const failures = Object.entries(tallies).flatMap(([name, tally]) =>
      [...tally.failures].map(([outcome, count]) => `${name}: ${whole(count)} x ${outcome}`),
    );
    console.log(`| ${[...cells, failures.join("; ") || "none"].join(" | ")} |`);
  }
  console.log(`\n- \`auto\`, trained on the first ${whole(plan.trainingRows)} credit rows and loaded with the rest.`);
  console.log(
    `- Each figure has a new server. What is compared takes turns: ${plan.turns} each, of ${plan.seconds} s.`,
  );
  console.log("- Only 2xx replies count as served.");
  if (!plan.warmsUp) console.log("- This run had no warm-up, so it shows only that each figure can be measured.");
  for (const { method } of figures) if (method !== undefined) console.log(`- ${method}`);
  console.log(`- Node ${process.versions.node} on ${cpus().length} cores of ${cpus()[0]?.model}, client included.`);
}
