import { evaluateFile, listColumns } from "./file-evaluation.js";
import { openDesk, workDay } from "./fraud/desk.js";
import { timeKernel } from "./kernel-timing.js";
import {
  loadModel,
  openModel,
  resetModel,
  restoreModel,
  saveModel,
  scoreMessage,
  teachMessage,
} from "./message-filter.js";
import { sampleFile } from "./payments.js";
import { openRace, raceChunk } from "./race.js";

const jobs = {
  openDesk,
  workDay,
  openRace,
  raceChunk,
  openModel,
  scoreMessage,
  teachMessage,
  saveModel,
  loadModel,
  resetModel,
  restoreModel,
  listColumns,
  evaluateFile,
  sampleFile,
  timeKernel,
};

export type Jobs = typeof jobs;
export type Reply = { result: unknown } | { error: string } | { progress: number };

interface Request {
  job: keyof Jobs;
  input: never;
}

const reply = (message: Reply): void => postMessage(message);

async function run({ job, input }: Request): Promise<void> {
  try {
    reply({ result: await jobs[job](input, (progress) => reply({ progress })) });
  } catch (error) {
    reply({ error: (error as Error).message });
  }
}

// One job at a time, so that replies come in the order of their requests.
let queue = Promise.resolve();
addEventListener("message", ({ data }: MessageEvent<Request>) => {
  queue = queue.then(() => run(data));
});
