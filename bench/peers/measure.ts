import type { Peer } from "./catalogue.js";
import type { Search, Settings } from "./grids.js";
import { type Input, prefixOf } from "./input.js";
import { averagePrecision, type Figures, kappa, type Outcome } from "./outcome.js";
import { cachedRun, runPeer } from "./run.js";
import { scoreRun } from "./score.js";

export interface Budget {
  readonly cap: number;
  readonly seeds: number;
  /** Start no run. */
  readonly cached?: boolean;
}

type Trial = (input: Input, settings: Settings) => Figures | undefined;

/** Chooses the peer's settings if it has a search, and runs it over the whole stream with each seed. */
export function measurePeer(peer: Peer, input: Input, { cap, seeds, cached }: Budget): Outcome {
  const trial: Trial = (part, settings) => {
    const run = cachedRun(peer, part, cap, settings) ?? (cached ? undefined : runPeer(peer, part, cap, settings));
    return run && scoreRun(run, part);
  };
  const outcome = { stream: input.stream.name, tool: peer.name, ours: false };
  const settings = peer.search ? bestSettings(peer.search, input, trial) : [];
  if (settings === undefined) return { ...outcome, runs: [] };
  const seedings = Array.from({ length: peer.seeded ? seeds : 1 }, (_, i) => (i === 0 ? [] : [`seed=${i + 1}`]));
  const runs = seedings.flatMap((seeding) => trial(input, [...settings, ...seeding]) ?? []);
  return { ...outcome, runs, settings: peer.search && settings };
}

/** By the sum of kappa and average precision on a prefix; of equals, the first. Undefined unless all finish it. */
export function bestSettings(search: Search, input: Input, trial: Trial): Settings | undefined {
  const { stream, labels, schedule } = input;
  // Late labels leave more chunks unscored, and must not leave fewer to choose by.
  const prefix = prefixOf(input, schedule.firstScored - 1 + search.chunks(stream.kind, labels.classes.length));
  const share = Math.min(1, (prefix.schedule.arrivals.length * schedule.chunk) / labels.indices.length);
  const candidates = search.candidates(stream.kind);
  const merits: number[] = [];
  for (const settings of candidates) {
    const figures = trial(prefix, settings);
    if (figures === undefined || figures.reached < share) return undefined;
    merits.push(kappa(figures) + averagePrecision(figures) || 0);
  }
  return candidates[merits.indexOf(Math.max(...merits))];
}
