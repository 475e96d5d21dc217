import { averagePrecision, finished, mean, meanOf, type Outcome } from "../peers/outcome.js";
import type { Stream } from "../suite.js";
import { OURS } from "./drawing.js";

export interface Point {
  readonly tool: string;
  readonly rowsPerSecond: number;
  readonly averagePrecision: number;
}

export interface Panel {
  readonly title: string;
  readonly streams: readonly string[];
  readonly points: readonly Point[];
}

const KINDS = { table: "Tables", text: "Raw text" };

/** A point a tool, over the streams that every plotted tool finished. A tool that finished none is left out. */
export function panelsOf(outcomes: readonly Outcome[], suite: readonly Pick<Stream, "name" | "kind">[]): Panel[] {
  return Object.entries(KINDS).flatMap(([kind, title]) => {
    const names = suite.filter((stream) => stream.kind === kind).map(({ name }) => name);
    const whole = outcomes.filter(
      (run) => names.includes(run.stream) && finished(run) && (!run.ours || run.tool === OURS),
    );
    const scored = whole.filter((run) => !Number.isNaN(meanOf(run, averagePrecision)));
    const tools = [...new Set(scored.map(({ tool }) => tool))];
    const streams = names.filter((name) => scored.filter(({ stream }) => stream === name).length === tools.length);
    if (tools.length === 0 || streams.length === 0) return [];
    const points = tools.map((tool) => {
      const runs = scored.filter((run) => run.tool === tool && streams.includes(run.stream));
      // Average precision needs no threshold, so it favours no tool's way of choosing one.
      const quality = mean(runs.map((run) => meanOf(run, averagePrecision)));
      const logRate = mean(runs.map((run) => meanOf(run, ({ rowsPerSecond }) => Math.log(rowsPerSecond))));
      return { tool, averagePrecision: quality, rowsPerSecond: Math.exp(logRate) };
    });
    return [{ title, streams, points }];
  });
}
