// Prints the longest `learn(row, label)` of a default model, in a new process and then with its code warm.
import { loadStream } from "../suite.js";
import { coreOf, type Job } from "./job.js";

/** In milliseconds of wall time, but for the row, from 1, at which the cold pause came. */
export type Pauses = Record<"coldRow" | "cold" | "warm", number>;

const job: Job = JSON.parse(process.argv[2]);
const { Classifier } = await coreOf(job);
const { rows, labels } = await loadStream(job.stream);

function learningTimes(): Float64Array {
  const model = new Classifier();
  const times = new Float64Array(rows.length);
  for (let row = 0; row < rows.length; row++) {
    const start = performance.now();
    model.learn(rows[row], labels[row]);
    times[row] = performance.now() - start;
  }
  model.dispose();
  return times;
}

const longest = (times: Float64Array): number => times.reduce((most, time) => Math.max(most, time));
const cold = learningTimes();
const pauses = { cold: longest(cold), coldRow: cold.indexOf(longest(cold)) + 1, warm: longest(learningTimes()) };
console.log(JSON.stringify(pauses satisfies Pauses));
