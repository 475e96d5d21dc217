import { LEARNERS } from "../learners.js";
import type { Conditions } from "../worker/payments.js";
import type { RacePoint, Standing } from "../worker/race.js";
import { Chart } from "./chart.js";
import { DriftList } from "./drift-list.js";
import { byId } from "./elements.js";
import { compact, percent, whole } from "./figures.js";
import { JobRunner } from "./job-runner.js";
import { Player } from "./player.js";

const MEMBERS = [...LEARNERS.slice(1), "logistic", "slow-boost", "recalled"];
const SHOWN_CHUNKS = 160;
/** Slow enough to watch. Rows a second counts only the time in each learner. */
const CHUNK_MILLISECONDS = 100;

const MEANINGS = {
  averagePrecision:
    "How well a learner ranks fraud above honest payments. 1 is perfect; guessing scores the rare share.",
  kappa: "How far a learner's verdicts beat lucky guesses. 1 is always right, and 0 is no better than chance.",
  precision: "Of the payments that a learner called fraud, the share that were. 1 means no false alarms.",
  recall: "Of the frauds, the share that a learner caught. 1 means that none got through.",
};

export class RacePanel {
  readonly #jobs = new JobRunner();
  readonly #share = byId<HTMLInputElement>("race-share");
  readonly #metric = byId<HTMLSelectElement>("race-metric");
  readonly #events = new DriftList(byId("race-events"));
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
  readonly player = new Player("race", {
    open: () => this.#open(),
    step: () => this.#advance(),
    milliseconds: CHUNK_MILLISECONDS,
  });
  #points: RacePoint[] = [];
  #pattern = 0;
  #patternsMade = 0;
  #rareShare = this.#share.valueAsNumber / 100;
  /** What the last chunk was made with. */
  #applied: Conditions = { pattern: 0, rareShare: this.#rareShare };

  constructor() {
    byId("race-drift").onclick = () => this.#drift(++this.#patternsMade);
    byId("race-return").onclick = () => this.#drift(0);
    byId("race-restart").addEventListener("click", () => {
      this.#patternsMade = 0;
      this.#usePattern(0);
    });
    this.#share.oninput = () => {
      byId("race-share-value").textContent = this.#share.ariaValueText = `${this.#share.value}%`;
    };
    this.#share.onchange = () => {
      this.#rareShare = this.#share.valueAsNumber / 100;
    };
    this.#metric.onchange = () => this.#draw();
    this.#usePattern(0);
    this.#draw();
  }

  #drift(pattern: number): void {
    if (pattern === this.#pattern) return;
    this.#usePattern(pattern);
    this.player.run();
  }

  #usePattern(pattern: number): void {
    this.#pattern = pattern;
    // `disabled` would drop the focus of whoever has just pressed it.
    byId("race-return").ariaDisabled = String(pattern === 0);
  }

  /** Always on the first pattern, so that a drift asked for before now is still a drift. */
  async #open(): Promise<void> {
    this.#applied = { pattern: 0, rareShare: this.#rareShare };
    const points = await this.#jobs.run("openRace", this.#applied);
    this.#points = [];
    this.#events.clear();
    this.#add(points);
  }

  async #advance(): Promise<void> {
    const conditions = { pattern: this.#pattern, rareShare: this.#rareShare };
    const { rows } = this.#points[this.#points.length - 1];
    if (conditions.pattern !== this.#applied.pattern) this.#events.addPattern(rows, conditions.pattern);
    if (conditions.rareShare !== this.#applied.rareShare) this.#events.addShare(rows, conditions.rareShare);
    this.#applied = conditions;
    this.#add([await this.#jobs.run("raceChunk", conditions)]);
  }

  #add(points: RacePoint[]): void {
    for (const { rows, detected } of points) for (const event of detected) this.#events.addDetected(rows, event);
    this.#points = [...this.#points, ...points].slice(-SHOWN_CHUNKS);
    this.#events.dropMarkersBefore(this.#points[0].rows);
    this.#draw();
  }

  #draw(): void {
    const points = this.#points;
    const { markers } = this.#events;
    const metric = this.#metric.value as keyof typeof MEANINGS;
    const rows = points.map((point) => point.rows);
    const byLearner = (read: (standing: Standing) => number | null) =>
      LEARNERS.map((_, index) => points.map(({ standings }) => read(standings[index])));
    const quality = byLearner(({ metrics }) => metrics[metric]);
    // A browser's clock may not move at all during a fast learner's turn.
    const speeds = byLearner(({ rowsPerSecond }) => (Number.isFinite(rowsPerSecond) ? rowsPerSecond : null));
    const weights = MEMBERS.map((name) => points.map((point) => point.weights[name] ?? null));
    this.#quality.show(rows, quality, markers);
    this.#speed.show(rows, speeds, markers);
    this.#weights.show(rows, weights, markers);
    byId("race-meaning").textContent = MEANINGS[metric];
    byId("race-rows").textContent = `${whole(rows.at(-1) ?? 0)} rows`;
  }
}
