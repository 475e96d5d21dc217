// Measures which archived rare rows instance propagation picks, on streams where every row's concept is known. It reads
// the learner's own counts of reuse, so it runs on the sources: npx tsx bench/papers/huwrs-selection.ts
import { type GeneratorName, generate } from "../../src/evaluate/index.js";
import { Classifier, type ClassifierOptions } from "../../src/index.js";
import { Huwrs, huwrsIp } from "../../src/learners/huwrs/huwrs.js";
import { sum } from "../../src/math/arithmetic.js";
import type { StreamRows } from "../suite.js";
import { firstRows } from "./sources.js";

const ROWS = 12_000;
const CHUNK = 500;
const DRIFT_EVERY = 1_300;
const CONCEPTS = 3;
const SEEDS = [1, 2, 3];
const GENERATORS: GeneratorName[] = ["hyperplane", "rbf", "stagger"];
const CONTENDERS = {
  paper: { preset: "paper" },
  "equal priors": { minRareRows: 0, subspace: [0.3, 0.7], maxFill: 100_000 },
  default: {},
  latest: { selection: "latest" },
};

/** Sums over the members that were trained on one chunk. */
interface Picks {
  /** Whether the concept changed within the chunk. Its last row's concept is then the current one. */
  readonly straddles: boolean;
  readonly members: number;
  readonly picked: number;
  readonly pickedCurrent: number;
  readonly offered: number;
  readonly offeredCurrent: number;
}

const conceptAt = (row: number): number => Math.floor(row / DRIFT_EVERY) % CONCEPTS;

function picksOn({ rows, labels }: StreamRows, options: object): Picks[] {
  let learner!: Huwrs;
  const watched: typeof huwrsIp = { ...huwrsIp, create: (own, context) => (learner = new Huwrs(own, context)) };
  // The archive forgets nothing, so its rare rows are the stream's, in order.
  const model = new Classifier({
    ...options,
    learner: watched,
    chunkSize: CHUNK,
    archiveSize: ROWS,
  } as ClassifierOptions);
  const concepts = labels.flatMap((label, row) => (label === "rare" ? [conceptAt(row)] : []));
  const rareLabel = labels[0] === "rare" ? 0 : 1;
  const picks: Picks[] = [];
  let before = { reuses: [] as number[], trials: [] as number[] };
  for (let start = 0; start < ROWS; start += CHUNK) {
    model.learnMany(rows.slice(start, start + CHUNK), labels.slice(start, start + CHUNK));
    const { members } = model.status();
    const { reuses, trials } = learner.archive.byClass[rareLabel] ?? before;
    const current = conceptAt(start + CHUNK - 1);
    const since = (now: number[], then: number[]) => then.map((count, row) => now[row] - count);
    const ofCurrent = (counts: number[]) => sum(counts.filter((_, row) => concepts[row] === current));
    const [picked, offered] = [since(reuses, before.reuses), since(trials, before.trials)];
    // Until then, no concept has returned.
    if (start + CHUNK > CONCEPTS * DRIFT_EVERY) {
      picks.push({
        straddles: conceptAt(start) !== current,
        members: members.filter(({ age }) => age === 0).length,
        picked: sum(picked),
        pickedCurrent: ofCurrent(picked),
        offered: sum(offered),
        offeredCurrent: ofCurrent(offered),
      });
    }
    before = { reuses: [...reuses], trials: [...trials] };
  }
  model.dispose();
  return picks;
}

function ratio(picks: readonly Picks[], part: keyof Picks, whole: keyof Picks): number {
  return sum(picks.map((own) => Number(own[part]))) / sum(picks.map((own) => Number(own[whole])));
}

console.log("| stream | selection | chunk | rows a member | precision | by chance | recall |");
console.log("| --- | --- | --- | ---: | ---: | ---: | ---: |");
for (const generator of GENERATORS) {
  for (const percentage of [1, 5]) {
    const settings = { rows: ROWS, drift: "recurring", driftEvery: DRIFT_EVERY, rareShare: percentage / 100 } as const;
    const still = generator === "stagger" ? {} : { speed: 0 };
    const streams = await Promise.all(
      SEEDS.map((seed) => firstRows(ROWS, generate(generator, { ...settings, ...still, seed }))),
    );
    for (const [name, options] of Object.entries(CONTENDERS)) {
      const all = streams.flatMap((stream, index) => picksOn(stream, { ...options, seed: SEEDS[index] }));
      for (const mixed of [false, true]) {
        const picks = all.filter(({ straddles }) => straddles === mixed);
        const shares = [
          ratio(picks, "pickedCurrent", "picked"),
          ratio(picks, "offeredCurrent", "offered"),
          ratio(picks, "pickedCurrent", "offeredCurrent"),
        ];
        const cells = [`${generator}-${percentage}%`, name, mixed ? "two concepts" : "one concept"];
        const figures = [ratio(picks, "picked", "members").toFixed(0), ...shares.map((share) => share.toFixed(2))];
        console.log(`| ${[...cells, ...figures].join(" | ")} |`);
      }
    }
  }
}
