import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { pace, post } from "./paced-client.js";
import { Tally } from "./tally.js";
import type { Workload } from "./workload.js";

/** Requests a second, each of `rows` rows with ids. The predictions that get no feedback fill the model's window. */
export const MIX = { predict: 200, feedback: 150, learn: 100, rows: 10 } as const;

/** In MiB. Pages of lmdb's mapped file count as resident, though the kernel can drop them. */
export interface Resident {
  readonly anonymous: number;
  readonly fileBacked: number;
}

export interface Soak {
  /** The mean of each minute. */
  readonly memory: Resident[];
  readonly tallies: Record<"predict" | "feedback" | "learn", Tally>;
}

export async function soak(pid: number, workload: Workload, minutes: number): Promise<Soak> {
  const seconds = Math.ceil(60 * minutes);
  const tallies = { predict: new Tally(), feedback: new Tally(), learn: new Tally() };
  const send = (route: keyof Soak["tallies"], body: object): Promise<number | undefined> =>
    post(`${workload.url}/${route}`, JSON.stringify(body), tallies[route]);
  const batch = (prefix: string, number: number) => {
    const { rows, labels } = workload.batch(number, MIX.rows);
    return { rows, labels, ids: rows.map((_, at) => `${prefix}-${number}-${at}`) };
  };

  const [memory] = await Promise.all([
    watchMemory(pid, seconds),
    pace(MIX.learn, seconds, (number) => send("learn", batch("learned", number))),
    pace(MIX.predict, seconds, async (number) => {
      const { rows, labels, ids } = batch("served", number);
      const isServed = (await send("predict", { rows, ids })) !== undefined;
      if (!isServed || (number * MIX.feedback) % MIX.predict >= MIX.feedback) return;
      await sleep(1000);
      await send("feedback", { ids, labels });
    }),
  ]);
  return { memory, tallies };
}

/** It reads every second, since one reading a minute would mostly show where the collector is in its cycle. */
async function watchMemory(pid: number, seconds: number): Promise<Resident[]> {
  const means: Resident[] = [];
  console.log("| minute | mean anonymous MiB | mean file-backed MiB |\n| ---: | ---: | ---: |");
  for (let left = seconds; left > 0; left -= 60) {
    const readings = Math.min(60, left);
    const mean = { anonymous: 0, fileBacked: 0 };
    for (let reading = 0; reading < readings; reading++) {
      await sleep(1000);
      const status = readFileSync(`/proc/${pid}/status`, "utf8");
      const mebibytes = (field: string): number => Number(status.match(`${field}:\\s*(\\d+)`)?.[1]) / 1024;
      mean.anonymous += mebibytes("RssAnon") / readings;
      // A file on tmpfs counts as shared memory.
      mean.fileBacked += (mebibytes("RssFile") + mebibytes("RssShmem")) / readings;
    }
    means.push(mean);
    console.log(`| ${means.length} | ${mean.anonymous.toFixed(1)} | ${mean.fileBacked.toFixed(1)} |`);
  }
  console.log();
  return means;
}
