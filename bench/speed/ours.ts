// Our side of a timing. Prints rows a CPU second.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { ClassifierOptions } from "../../src/index.js";
import { loadStream } from "../suite.js";
import { cpuSeconds, rateOf } from "./clock.js";
import { coreOf, type Job, THIS_BUILD } from "./job.js";
import { LOOP_SECONDS, OUR_WARM_UP_SECONDS } from "./rules.js";

export interface OurJob extends Job {
  readonly rows: number;
  readonly learner: string;
  readonly work: "observing" | "not observing" | "columns";
  /** The peers' workspace. */
  readonly folder: string;
}

export type OurRates = Partial<Record<"cold" | "warm" | "warmUnobserved" | "columns", number>>;

const job: OurJob = JSON.parse(process.argv[2]);
const { chunk } = job.stream;
const { Classifier } = await coreOf(job);
const options = { learner: job.learner, chunkSize: chunk } as ClassifierOptions;

async function streamRates(): Promise<OurRates> {
  const { rows, labels } = await loadStream(job.stream, job.rows);

  /** The calls that `evaluate` makes, without its scoring, which no peer does. */
  function pass(observes = job.work === "observing"): void {
    const model = new Classifier(options);
    const { observeEvery } = model.options;
    for (let start = 0; start < rows.length; start += chunk) {
      const chunkRows = rows.slice(start, start + chunk);
      for (let from = 0; start > 0 && from < chunkRows.length; from += observeEvery) {
        const slice = chunkRows.slice(from, from + observeEvery);
        model.predictMany(slice);
        if (observes) model.observe(slice);
      }
      model.learnMany(chunkRows, labels.slice(start, start + chunk));
    }
    model.dispose();
  }

  const start = cpuSeconds();
  const cold = rateOf(pass, rows.length, 0);
  if (job.work === "not observing") return { cold };
  while (cpuSeconds() - start < OUR_WARM_UP_SECONDS) pass();
  const warm = rateOf(pass, rows.length, LOOP_SECONDS);
  if (job.build !== THIS_BUILD) return { cold, warm };
  return { cold, warm, warmUnobserved: rateOf(() => pass(false), rows.length, LOOP_SECONDS) };
}

/** Mirrors catboost_speed.py. */
function columnRates(): OurRates {
  const read = (name: string): ArrayBuffer => new Uint8Array(readFileSync(join(job.folder, name))).buffer;
  const labels = Array.from(new Int32Array(read("labels.i32")));
  const table = new Float32Array(read("table.f32"));
  const rows = labels.length;
  const columns = Array.from({ length: table.length / rows }, (_, i) => table.subarray(i * rows, (i + 1) * rows));
  const model = new Classifier(options);
  model.learnColumns(columns, labels);
  const pass = () => model.predictColumns(columns);
  rateOf(pass, rows, LOOP_SECONDS);
  return { columns: rateOf(pass, rows, LOOP_SECONDS) };
}

console.log(JSON.stringify(job.work === "columns" ? columnRates() : await streamRates()));
