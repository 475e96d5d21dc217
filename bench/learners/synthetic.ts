import type { Row } from "../../src/index.js";
import { Random } from "../../src/math/random.js";
import type { StreamRows } from "../suite.js";

const RARE_SHARE = 0.1;
const VOCABULARY = 40_000;

/** Term n is about 1/n as common as the first. A tenth of a rare row's terms come from the concept's own hundred. */
function drawTerms(random: Random, rare: boolean, concept: number): number[] {
  return Array.from({ length: 20 + Math.floor(120 * random.fraction()) }, () =>
    rare && random.fraction() < 0.1
      ? 100 * (concept + 1) + Math.floor(100 * random.fraction())
      : Math.floor(VOCABULARY ** random.fraction()),
  );
}

const ROW_MAKERS: Record<string, (random: Random, rare: boolean, concept: number) => Row> = {
  /** Twenty numbers, of which four depend on the class. */
  table(random, rare, concept) {
    const cells = Array.from({ length: 20 }, (_, field) => {
      const shift = rare && field >= concept && field < concept + 4 ? 0.5 : 0;
      return [`x${field}`, random.fraction() + random.fraction() + shift];
    });
    return Object.fromEntries(cells);
  },
  sparse(random, rare, concept) {
    const indices = [...new Set(drawTerms(random, rare, concept))].sort((a, b) => a - b);
    return { indices, values: indices.map(() => 1) };
  },
  text: (random, rare, concept) =>
    drawTerms(random, rare, concept)
      .map((term) => `wo${term.toString(36)}`)
      .join(" "),
};

export const SYNTHETIC_STREAMS = Object.keys(ROW_MAKERS);

/** The concept changes twice and some labels are wrong, since a learner with nothing left to learn may do less work. */
export function synthesise(name: string, count: number): StreamRows {
  const random = new Random(1);
  const stream: StreamRows = { rows: [], labels: [] };
  for (let row = 0; row < count; row++) {
    const rare = random.fraction() < RARE_SHARE;
    stream.rows.push(ROW_MAKERS[name](random, rare, Math.floor((3 * row) / count)));
    stream.labels.push(rare !== random.fraction() < 0.01 ? "rare" : "common");
  }
  return stream;
}
