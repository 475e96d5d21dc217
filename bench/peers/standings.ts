import { type RankTest, rankTest } from "./friedman.js";
import { finished, METRICS, type Metric, meanOf, type Outcome } from "./outcome.js";

/** Our tool's lead over the best peer on one stream. A loss is negative. */
export interface Lead {
  readonly stream: string;
  readonly peer: string;
  readonly lead: number;
}

export interface Ranking extends RankTest {
  readonly metric: string;
  readonly tools: readonly string[];
  readonly streams: readonly string[];
}

const distinct = (names: readonly string[]): string[] => [...new Set(names)];

/** Those that a peer can read, and that every tool that can read them finished. */
export function countedStreams(outcomes: readonly Outcome[]): string[] {
  const contested = distinct(outcomes.filter(({ ours }) => !ours).map(({ stream }) => stream));
  return contested.filter((name) => outcomes.filter(({ stream }) => stream === name).every(finished));
}

export function leadsOf(outcomes: readonly Outcome[], tool: string, metric: Metric): Lead[] {
  return countedStreams(outcomes).flatMap((stream) => {
    const row = outcomes.filter((outcome) => outcome.stream === stream && !Number.isNaN(meanOf(outcome, metric)));
    const own = row.find((outcome) => outcome.tool === tool);
    const [best] = row.filter(({ ours }) => !ours).sort((a, b) => meanOf(b, metric) - meanOf(a, metric));
    return own && best ? { stream, peer: best.tool, lead: meanOf(own, metric) - meanOf(best, metric) } : [];
  });
}

/** With fewer, Friedman's statistic is far from its chi-square distribution. */
const LEAST_STREAMS = 5;

/**
 * For each metric, ranks on complete blocks: the tools that finished every stream, and then each larger set of tools
 * on the streams that all of it finished. Ours takes part once, as `auto`, since a twin would lower each peer's rank.
 */
export function rankingsOf(outcomes: readonly Outcome[]): Ranking[] {
  const entrants = outcomes.filter((outcome) => finished(outcome) && (!outcome.ours || outcome.tool === "auto"));
  return Object.entries(METRICS).flatMap(([name, metric]) => {
    const scored = entrants.filter((outcome) => !Number.isNaN(meanOf(outcome, metric)));
    const find = (stream: string, tool: string) => scored.find((each) => each.stream === stream && each.tool === tool);
    const allTools = distinct(scored.map(({ tool }) => tool));
    const allStreams = distinct(scored.map(({ stream }) => stream));
    const streamsOf = allTools.map((tool) => allStreams.filter((stream) => find(stream, tool)));
    const blocks = new Map(streamsOf.map((streams) => [streams.join(), streams]));
    return [...blocks.values()].flatMap((streams) => {
      const tools = allTools.filter((tool) => streams.every((stream) => find(stream, tool)));
      if (streams.length < LEAST_STREAMS || tools.length < 2) return [];
      const scores = streams.map((stream) =>
        tools.flatMap((tool) => find(stream, tool) ?? []).map((each) => meanOf(each, metric)),
      );
      return { metric: name, tools, streams, ...rankTest(scores) };
    });
  });
}
