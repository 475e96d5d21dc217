import { cpuSeconds } from "./clock.js";
import { LOOP_SECONDS } from "./rules.js";

/** Rows a CPU second. */
export type ReadingRates = Record<"cold" | "warm", number>;

/** Prints the rate of a process's first pass over a file, and that of its later ones. A pass gives its number of rows. */
export async function printReadingRates(pass: () => number | Promise<number>): Promise<void> {
  const rateOver = async (seconds: number): Promise<number> => {
    const start = cpuSeconds();
    let rows = 0;
    do rows += await pass();
    while (cpuSeconds() - start < seconds);
    return rows / (cpuSeconds() - start);
  };
  const cold = await rateOver(0);
  await rateOver(LOOP_SECONDS);
  console.log(JSON.stringify({ cold, warm: await rateOver(LOOP_SECONDS) }));
}
