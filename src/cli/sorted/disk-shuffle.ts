import { Random } from "../../math/random.js";
import type { FileBatch } from "../../streams/format-reader.js";
import { isTable, joinRanges } from "../../streams/table.js";
import { type Span, Spool } from "../files/spool.js";

/** About this many bytes of rows, as spooled, are in memory at once. */
const PILE_BYTES = 4_000_000;
const MOST_LEADING_FIELDS = 1000;

type Pick = readonly [batch: FileBatch, row: number];

/** Holds batches on disk, and gives their rows back as they came or in random order. */
export class DiskShuffle {
  readonly #spool = new Spool<FileBatch>();
  /** The batches in order, in runs that fit in memory. */
  readonly #runs: Span[][] = [];

  constructor(private readonly pileBytes = PILE_BYTES) {}

  add(batch: FileBatch): void {
    const span = this.#spool.add(batch);
    const run = this.#runs.at(-1);
    if (run && span.start - run[0].start < this.pileBytes) run.push(span);
    else this.#runs.push([span]);
  }

  *takeInOrder(): Generator<FileBatch> {
    for (const span of this.#runs.splice(0).flat()) yield this.#spool.get(span);
  }

  /** Deals each run's rows out to piles, and then shuffles each pile. */
  *takeShuffled(seed: number): Generator<FileBatch> {
    const random = new Random(seed);
    const runs = this.#runs.splice(0);
    const piles: Span[][] = runs.map(() => []);
    const seen = new Set<string>();
    for (const run of runs) {
      const leading: Pick[] = [];
      const hands: Pick[][] = piles.map(() => []);
      for (const pick of this.#load(run)) {
        (bringsField(pick, seen) ? leading : hands[Math.floor(random.fraction() * hands.length)]).push(pick);
      }
      if (leading.length > 0) yield gather(leading);
      hands.forEach((hand, pile) => {
        if (hand.length > 0) piles[pile].push(this.#spool.add(gather(hand)));
      });
    }
    for (const pile of piles.filter(({ length }) => length > 0)) {
      const drawn = this.#load(pile).map((pick) => ({ pick, place: random.fraction() }));
      yield gather(drawn.sort((a, b) => a.place - b.place).map(({ pick }) => pick));
    }
  }

  close(): void {
    this.#spool.close();
  }

  #load(spans: readonly Span[]): Pick[] {
    return spans.flatMap((span) => {
      const batch = this.#spool.get(span);
      return batch.labels.map((_, row): Pick => [batch, row]);
    });
  }
}

/** A field of JSON can mix words and numbers, and a model takes its kind from the first, so that row must stay first. */
function bringsField([{ rows, labels }, row]: Pick, seen: Set<string>): boolean {
  if (isTable(rows) || labels[row] === null || seen.size >= MOST_LEADING_FIELDS) return false;
  const before = seen.size;
  for (const [name, value] of Object.entries(rows[row])) if (typeof value === "string") seen.add(name);
  return seen.size > before;
}

function gather(picks: readonly Pick[]): FileBatch {
  return {
    rows: joinRanges(picks.map(([{ rows }, row]) => ({ rows, from: row, to: row + 1 }))) as FileBatch["rows"],
    labels: picks.map(([{ labels }, row]) => labels[row]),
    lines: picks.map(([{ lines }, row]) => lines[row]),
    weights: picks[0][0].weights && picks.map(([{ weights }, row]) => weights?.[row] ?? 1),
  };
}
