import { median } from "../median.js";
import type { Timing } from "./timings.js";

/** A timing's medians over the rounds. */
export interface Comparison extends Timing {
  readonly fastestPeer: number;
}

/** For each kind of work, a comparison a stream. */
export function comparisonsOf(timings: readonly Timing[]): Map<string, Comparison[]> {
  const works = [...new Set(timings.map(({ work }) => work))].sort();
  return new Map(
    works.map((work) => {
      const ofWork = timings.filter((timing) => timing.work === work);
      const streams = [...new Set(ofWork.map(({ stream }) => stream))];
      return [work, streams.map((name) => mediansOf(ofWork.filter(({ stream }) => stream === name)))];
    }),
  );
}

function mediansOf(rounds: readonly Timing[]): Comparison {
  const [first] = rounds;
  const optional = (column: "unobserved" | "before"): number | undefined =>
    first[column] === undefined ? undefined : median(rounds.flatMap((round) => round[column] ?? []));
  const peers = Object.fromEntries(
    Object.keys(first.peers).map((name) => [name, median(rounds.map((round) => round.peers[name]))]),
  );
  return {
    ...first,
    ours: median(rounds.map(({ ours }) => ours)),
    unobserved: optional("unobserved"),
    before: optional("before"),
    peers,
    fastestPeer: Math.max(...Object.values(peers)),
  };
}
