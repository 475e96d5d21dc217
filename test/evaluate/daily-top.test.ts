import fc from "fast-check";
import { expect, test } from "vitest";
import { jsonLine, tableCells } from "../../src/cli/terminal/results-table.js";
import { type EvaluationResult, type Metrics, Scorer } from "../../src/evaluate/index.js";

const DAY = 86_400_000;

type Scored = readonly [actual: string, probability: number, time?: number];

function score(rows: readonly Scored[], topK?: number): Scorer {
  const scorer = new Scorer({ positive: "y", topK });
  for (const [actual, y, time] of rows) scorer.add(actual, "n", y > 0 ? { y, n: 1 - y } : { n: 1 }, time);
  return scorer;
}

const daily = ({ dailyPrecision, dailyRecall }: Metrics): (number | null)[] => [dailyPrecision, dailyRecall];

// biome-ignore format: a line a case
test.each<[string, Scored[], (number | null)[]]>([
  ["pools days, which end at midnight UTC", [["y", 0.9, 0], ["y", 0.1, DAY], ["n", 0.8, 1], ["y", 0.7, DAY - 1]], [2 / 3, 2 / 3]],
  ["shares a tie", [["y", 0.5, 0], ["n", 0.5, 0], ["n", 0.5, 0], ["n", 0.5, 0]], [0.25, 0.5]],
  ["shares a tie at zero", [["n", 0, 0], ["y", 0, 0], ["y", 0.2, 0]], [0.75, 0.75]],
  ["gives stray times days of their own", [["n", 0.1, -1], ["y", 0.1, 47_000 * DAY], ["n", 0.1, 20_000 * DAY]], [1 / 3, 1]],
  ["leaves out rows with no time", [["y", 0.9], ["y", 0.1, 0], ["n", 0.2, 0]], [0.5, 1]],
  ["is null with no times", [["y", 0.9], ["n", 0.1]], [null, null]],
  ["is null with no positive row", [["n", 0.1, 0]], [null, null]],
])("picking two rows a day %s", (_, rows, expected) => {
  expect(daily(score(rows, 2).result().metrics)).toEqual(expected);
});

test("the daily metrics match their definition, for rows in any order", () => {
  const row = fc.tuple(fc.constantFrom("y", "n"), fc.constantFrom(0, 0.1, 0.2, 0.5, 0.9, 1), fc.constantFrom(0, DAY));
  const property = fc.property(fc.array(row, { size: "medium" }), fc.integer({ min: 1, max: 8 }), (others, topK) => {
    const rows: Scored[] = [...others, ["y", 0.5, 0]];
    const chances = rows.map(([, probability, time]) => {
      const rivals = rows.filter((each) => each[2] === time).map((each) => each[1]);
      const places = topK - rivals.filter((rival) => rival > probability).length;
      return Math.min(1, Math.max(0, places / rivals.filter((rival) => rival === probability).length));
    });
    const sum = (values: number[]): number => values.reduce((total, value) => total + value);
    const positives = chances.filter((_, i) => rows[i][0] === "y");
    const expected = [sum(positives) / sum(chances), sum(positives) / positives.length];
    expect(daily(score(rows, topK).result().metrics)).toEqual(expected.map((value) => expect.closeTo(value, 10)));
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});

test("100 rows a day are picked by default", () => {
  const rows = Array.from({ length: 200 }, (): Scored => ["y", 0.5, 0]);
  expect(daily(score(rows).result().metrics)).toEqual([1, 0.5]);
});

test("of three classes, the rarest is picked and all but the commonest are flagged", () => {
  const scorer = new Scorer({ topK: 1 });
  for (const label of ["a", "b", null]) scorer.add("a", label, { a: 1 }, 0);
  for (const label of ["c", "unseen"]) scorer.add("b", label, { b: 0.9, c: 0.1 }, 0);
  scorer.add("c", "a", { a: 0.8, c: 0.2 }, 0);
  expect(scorer.result().metrics).toMatchObject({ flaggedShare: 0.5, dailyPrecision: 1, dailyRecall: 1 });
});

test("of two classes, the positive one is flagged, even before it occurs", () => {
  const scorer = new Scorer({ positive: "y" });
  for (const label of ["y", "n", "n", null]) scorer.add("n", label);
  expect(scorer.result().metrics.flaggedShare).toBe(0.25);
  scorer.add("y", "y", {}, 0);
  expect(scorer.result().metrics).toMatchObject({ flaggedShare: 0.4, dailyPrecision: null });
});

test("a bad topK or time is refused, and nothing is counted", () => {
  for (const topK of [0, 1.5, Number.NaN]) expect(() => new Scorer({ topK })).toThrow(/"topK" must be a whole number/);
  const scorer = new Scorer();
  expect(() => scorer.add("y", "y", { y: 1 }, Number.NaN)).toThrow(/Unix milliseconds, not NaN/);
  expect(scorer.result().scored).toBe(0);
});

test("the table and the JSON have the daily metrics only when the rows had times", () => {
  const [timed, untimed] = [0, undefined].map(
    (time): EvaluationResult => ({
      learner: "a",
      rows: 1,
      unlabelled: 0,
      seconds: 1,
      ...score([["y", 1, time]]).result(),
    }),
  );
  expect(tableCells([timed]).map((cells) => cells.slice(11))).toEqual([
    ["rows/s", "flagged", "daily prec", "daily recall"],
    ["1", "0.0000", "1.0000", "1.0000"],
  ]);
  expect(tableCells([untimed])[0].slice(11)).toEqual(["rows/s", "flagged"]);
  expect(jsonLine(timed)).toContain('"flaggedShare":0,"dailyPrecision":1,"dailyRecall":1}');
  expect(jsonLine(untimed)).toContain('"flaggedShare":0}');
});
