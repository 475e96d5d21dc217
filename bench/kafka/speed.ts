import { Broker } from "../../scripts/kafka/broker.js";
import { count } from "../../src/cli/terminal/results-table.js";
import { loadStream, readSuite } from "../suite.js";
import { Deployment } from "./deployment.js";
import { type Timing, timeRun } from "./timing.js";

/** Times one replica against a bare consume-and-produce loop, on a broker of its own. */
export async function printSpeed(data: string | undefined, thousands: number, rounds: number): Promise<void> {
  if (process.platform !== "linux") throw new Error("this benchmark reads Linux's /proc");
  if (thousands < 100 || rounds < 1) throw new Error("--thousands takes at least 100, and --rounds at least 1");
  const rows = 1000 * thousands;

  const credit = await loadStream(readSuite(data, ["credit"])[0]);
  const broker = await Broker.start();
  const cut = new AbortController();
  try {
    const open = (prefix: string): Promise<Deployment> => Deployment.open(broker.address(), prefix, credit, cut.signal);
    const [plain, remembering, learning] = [await open("plain"), await open("remembering"), await open("learning")];
    await plain.addEvents(rows, false);
    await remembering.addEvents(rows, true);
    const score = async (deployment: Deployment, start = () => deployment.serve()): Promise<Timing> => {
      await deployment.rewind();
      return timeRun(
        start,
        rows,
        () => deployment.predictions(),
        // Scoring alone logs a sample of its rows, which nothing waits for.
        async () => deployment !== remembering || (await deployment.labelProgress()).left === 0,
      );
    };
    const runs: Record<string, () => Promise<Timing>> = {
      "Bare loop": () => score(plain, () => plain.startBareLoop()),
      Scoring: () => score(plain),
      "Scoring, and remembering each row": () => score(remembering),
      Learning: async () => {
        await learning.addLabels(rows);
        return timeRun(
          () => learning.serve(),
          rows,
          async () => (await learning.labelProgress()).done,
        );
      },
    };
    const timings = Object.keys(runs).map((): Timing[] => []);
    for (let round = 0; round < rounds; round++) {
      for (const [at, run] of Object.values(runs).entries()) timings[at].push(await run());
    }
    printTable(Object.keys(runs), timings, rounds);
  } finally {
    cut.abort();
    await broker.remove();
  }
}

function printTable(names: string[], timings: Timing[][], rounds: number): void {
  const medians = timings.map((own) => own.sort((a, b) => a.rowsPerSecond - b.rowsPerSecond)[own.length >> 1]);
  console.log(
    "| work | rows a second | slowest to fastest | of the bare loop | CPU a row |\n| --- | ---: | ---: | ---: | ---: |",
  );
  medians.forEach(({ rowsPerSecond, cpuMicroseconds }, at) => {
    const range = [0, rounds - 1].map((place) => count(timings[at][place].rowsPerSecond)).join(" to ");
    const ratio = (rowsPerSecond / medians[0].rowsPerSecond).toFixed(2);
    console.log(`| ${names[at]} | ${count(rowsPerSecond)} | ${range} | ${ratio}x | ${cpuMicroseconds.toFixed(1)} µs |`);
  });
}
