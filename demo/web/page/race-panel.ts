import type { Metrics } from "../../../src/evaluate/index.js";
import type { DriftEvent } from "../../../src/index.js";
import { LEARNERS } from "../learners.js";
import type { Conditions } from "../worker/payments.js";
import type { RacePoint, Standing } from "../worker/race.js";
import { Chart, type Marker } from "./chart.js";
import { attempt, byId, element } from "./elements.js";
import { compact, percent, whole } from "./figures.js";
import { JobRunner } from "./job-runner.js";

const MEMBERS = [...LEARNERS.slice(1), "logistic", "slow-boost", "recalled"];
const SHOWN_CHUNKS = 160;
const LISTED_EVENTS = 5;
/** Slow enough to watch. Rows a second counts only the time in each learner. */
const CHUNK_MILLISECONDS = 100;

export class RacePanel {
  readonly #jobs = new JobRunner();
  readonly #share = byId<HTMLInputElement>("race-share");
  readonly #metric = byId<HTMLSelectElement>("race-metric");
  readonly #events = byId("race-events");
  readonly #quality = new Chart(byId("race-quality"), {
    names: LEARNERS,
    scale: { range: (_, least) => [Math.min(0, least ?? 0), 1] },
    format: (value) => value.toFixed(2),
  });
  readonly #speed = new Chart(byId("race-speed"), { names: LEARNERS, scale: { distr: 3 }, format: compact });
  readonly #weights = new Chart(byId("race-weights"), {
    names: MEMBERS,
    scale: { range: [0, 1] },
    format: (share) => percent(share),
  });
  #points: RacePoint[] = [];
  #markers: Marker[] = [];
  #pattern = 0;
  #patternsMade = 0;
  /** What the last chunk was made with. */
  #applied: Conditions | undefined;
  #rareShare = this.#share.valueAsNumber / 100;
  #running = false;
  #restartWanted = false;

  constructor() {
    byId("race-drift").onclick = () => this.#usePattern(++this.#patternsMade);
    byId("race-return").onclick = () => this.#usePattern(0);
    byId("race-toggle").onclick = () => this.setRunning(!this.#running);
    byId("race-restart").onclick = () => {
      this.#restartWanted = true;
      this.#patternsMade = 0;
      this.#usePattern(0);
    };
    this.#share.oninput = () => {
      byId("race-share-value").textContent = this.#share.ariaValueText = `${this.#share.value}%`;
    };
    this.#share.onchange = () => {
      this.#rareShare = this.#share.valueAsNumber / 100;
    };
    this.#metric.onchange = () => this.#draw();
    this.#usePattern(0);
    this.setRunning(!matchMedia("(prefers-reduced-motion: reduce)").matches);
    void attempt("race", () => this.#loop());
  }

  setRunning(running: boolean): void {
    this.#running = running;
    byId("race-toggle").textContent = running ? "Pause" : "Run";
  }

  #usePattern(pattern: number): void {
    this.#pattern = pattern;
    byId("race-return").ariaDisabled = String(pattern === 0);
    this.setRunning(true);
  }

  async #loop(): Promise<void> {
    for (;;) {
      const pace = new Promise((resolve) => setTimeout(resolve, CHUNK_MILLISECONDS));
      if (this.#restartWanted) await this.#restart();
      if (this.#running && !document.hidden) await this.#advance();
      await pace;
    }
  }

  async #restart(): Promise<void> {
    this.#restartWanted = false;
    this.#points = [];
    this.#markers = [];
    this.#applied = undefined;
    this.#events.replaceChildren();
    await this.#jobs.run("restartRace");
  }

  async #advance(): Promise<void> {
    const conditions = { pattern: this.#pattern, rareShare: this.#rareShare };
    const { pattern, rareShare } = this.#applied ?? conditions;
    const start = this.#points.at(-1)?.rows ?? 0;
    if (conditions.pattern !== pattern) {
      this.#record(
        { rows: start, kind: "caused" },
        conditions.pattern === 0 ? "The first fraud pattern returns" : "A new fraud pattern",
      );
    }
    if (conditions.rareShare !== rareShare) {
      this.#record({ rows: start, kind: "caused" }, `The rare share becomes ${percent(conditions.rareShare)}`);
    }
    this.#applied = conditions;
    const point = await this.#jobs.run("raceChunk", conditions);
    for (const event of point.detected) this.#record({ rows: point.rows, kind: "detected" }, describe(event));
    this.#points = [...this.#points, point].slice(-SHOWN_CHUNKS);
    this.#markers = this.#markers.filter(({ rows }) => rows >= this.#points[0].rows);
    this.#draw();
  }

  #record(marker: Marker, text: string): void {
    this.#markers.push(marker);
    const place = element("span", "note", `${marker.kind} at row ${whole(marker.rows)}`);
    this.#events.prepend(element("li", marker.kind, text, " ", place));
    this.#events.children[LISTED_EVENTS]?.remove();
  }

  #draw(): void {
    const points = this.#points;
    const rows = points.map((point) => point.rows);
    const byLearner = (read: (standing: Standing) => number | null) =>
      LEARNERS.map((_, index) => points.map(({ standings }) => read(standings[index])));
    const quality = byLearner(({ metrics }) => metrics[this.#metric.value as keyof Metrics]);
    // A browser's clock may not move at all during a fast learner's turn.
    const speeds = byLearner(({ rowsPerSecond }) => (Number.isFinite(rowsPerSecond) ? rowsPerSecond : null));
    const weights = MEMBERS.map((name) => points.map((point) => point.weights[name] ?? null));
    this.#quality.show(rows, quality, this.#markers);
    this.#speed.show(rows, speeds, this.#markers);
    this.#weights.show(rows, weights, this.#markers);
    byId("race-rows").textContent = `${whole(rows.at(-1) ?? 0)} rows`;
  }
}

function describe({ source, fields }: DriftEvent): string {
  return fields.length === 0 ? "The loss rose" : `${fields.slice(0, 3).join(", ")} moved in ${source} rows`;
}
