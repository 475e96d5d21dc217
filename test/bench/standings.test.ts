import { describe, expect, it } from "vitest";
import { drawRanks } from "../../bench/chart/critical-difference.js";
import { smogStream } from "../../bench/derived/smog.js";
import { scheduleOf } from "../../bench/label-schedule.js";
import { inputOf } from "../../bench/peers/input.js";
import { bestSettings } from "../../bench/peers/measure.js";
import { kappa, meanOf, spreadOf } from "../../bench/peers/outcome.js";
import { countedStreams, leadsOf, rankingsOf } from "../../bench/peers/standings.js";

const run = (score: number, reached = 1) => ({
  kappa: score,
  thresholdKappa: score,
  averagePrecision: score,
  rowsPerSecond: 1,
  reached,
});
const outcome = (stream: string, tool: string, ...runs: ReturnType<typeof run>[]) => ({
  stream,
  tool,
  ours: tool.startsWith("auto"),
  runs,
});

const tables = ["a", "b", "c", "d", "e"];
const outcomes = [
  ...[...tables, "text", "capped", "unrun"].flatMap((stream) => [
    outcome(stream, "auto", run(0.5)),
    outcome(stream, "auto-observe", run(1)),
    outcome(stream, "vw", run(0.25)),
  ]),
  ...tables.map((stream) => outcome(stream, "forest", run(stream === "a" ? 0.75 : 0))),
  outcome("capped", "forest", run(0, 0.9)),
  outcome("unrun", "forest"),
];

describe("the standings", () => {
  it("count a stream only if every tool that reads it finished", () => {
    expect(countedStreams(outcomes)).toEqual([...tables, "text"]);
  });

  it("measure a lead against the best peer, and not against our other variant", () => {
    expect(leadsOf(outcomes, "auto", kappa).slice(0, 2)).toEqual([
      { stream: "a", peer: "forest", lead: -0.25 },
      { stream: "b", peer: "vw", lead: 0.25 },
    ]);
  });

  it("give a peer the better kappa in each run, and the sample's deviation over seeds", () => {
    const seeded = outcome("a", "forest", run(0.25), { ...run(0), thresholdKappa: 0.5 }, run(0.75));
    expect([meanOf(seeded, kappa), spreadOf(seeded, kappa)]).toEqual([0.5, 0.25]);
  });

  it("rank on complete blocks only, with our learner once, and draw each rank", () => {
    const rankings = rankingsOf(outcomes).filter(({ metric }) => metric === "Kappa");
    expect(rankings).toMatchObject([
      { tools: ["auto", "vw"], streams: [...tables, "text", "capped", "unrun"], meanRanks: [1, 2] },
      { tools: ["auto", "vw", "forest"], streams: tables, meanRanks: [1.2, 2.2, 2.6] },
    ]);
    expect(drawRanks(rankings)).toContain(">1.20 Skewstream<");
  });
});

describe("the search over settings", () => {
  const stream = smogStream({ seed: 1, rareShare: 0.1, outages: 0 });
  const input = inputOf(
    { name: "smog", kind: "table", chunk: 100, ...stream },
    scheduleOf("prompt", stream.labels, 100),
  );
  const search = { candidates: () => [["0.1"], ["0.7"], ["0.7", "later"], ["0.3"]], chunks: () => 5 };
  const share = 500 / stream.rows.length;

  it("takes the first of the best on the prefix", () => {
    const chosen = bestSettings(search, input, (prefix, [score]) => {
      expect(prefix.files["arrivals.i32"]).toHaveLength(500);
      return run(Number(score), share);
    });
    expect(chosen).toEqual(["0.7"]);
  });

  it("chooses nothing if a candidate was cut short", () => {
    expect(bestSettings(search, input, (_, [score]) => run(1, score === "0.3" ? share / 2 : share))).toBeUndefined();
  });
});
