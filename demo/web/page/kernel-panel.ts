import type { KernelTiming } from "../worker/kernel-timing.js";
import { attempt, byId, element, table } from "./elements.js";
import { percent } from "./figures.js";
import { JobRunner } from "./job-runner.js";

export class KernelPanel {
  readonly #jobs = new JobRunner();
  readonly #status = byId("kernels-status");

  /** `onStart` should quiet the rest of the page. */
  constructor(onStart: () => void) {
    byId("kernels-run").onclick = () => {
      onStart();
      void attempt("kernels", () => this.#run()).then((succeeded) => {
        if (!succeeded) this.#status.textContent = "";
      });
    };
  }

  async #run(): Promise<void> {
    this.#jobs.stop();
    this.#status.textContent = "Timing…";
    const timings: KernelTiming[] = [];
    do {
      timings.push(await this.#jobs.run("timeKernel", timings.length));
      byId("kernels-results").replaceChildren(timingsTable(timings));
    } while (timings.length < timings[0].caseCount);
    this.#jobs.stop();
    const mean = Math.exp(timings.reduce((sum, timing) => sum + Math.log(speedUp(timing)), 0) / timings.length);
    this.#status.textContent = `Geometric mean of ${timings.length} cases: ${mean.toFixed(1)}× the speed of JavaScript.`;
  }
}

function speedUp({ kernelMicroseconds, twinMicroseconds }: KernelTiming): number {
  return twinMicroseconds / kernelMicroseconds;
}

function timingsTable(timings: KernelTiming[]): HTMLTableElement {
  const best = Math.max(...timings.map(speedUp));
  const rows = timings.map((timing) => {
    const ratio = element("span", "bar", `${speedUp(timing).toFixed(1)}×`);
    ratio.style.setProperty("--length", percent(speedUp(timing) / best));
    const name = element("span", "", element("code", "", timing.name), " ", element("span", "note", timing.size));
    return [name, timing.kernelMicroseconds.toFixed(1), timing.twinMicroseconds.toFixed(1), ratio];
  });
  return table(["Kernel", "WASM (µs)", "JS (µs)", "Speed-up"], rows);
}
