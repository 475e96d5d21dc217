import { expect, test } from "vitest";
import { Classifier, type DriftEvent, type Row } from "../../src/index.js";
import { seeded } from "../contract/streams.js";

const ROWS = 14_000;
const CHANGE = 9_130;

type Draw = () => number;
type Form = (isRare: boolean, moved: boolean, random: Draw) => Row;
type Labelled = { row: Row; label: string; weight: number };

const normal = (random: Draw): number => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
const words = (stem: string, random: Draw): string =>
  Array.from({ length: 5 }, () => `${stem}${Math.floor(50 ** random())}`).join(" ");
const moving =
  (a: number, b: number): Form =>
  (isRare, moved, random) => ({
    a: normal(random) + (moved ? a : 2.2 * Number(isRare)),
    b: normal(random) + (moved ? b : 0),
  });
const steady = moving(2.2, 0);

/** 1% of the rows are rare, and only they can move. */
function draw(form: Form): Labelled[] {
  const random = seeded(1);
  return Array.from({ length: ROWS }, (_, at) => {
    const isRare = random() < 0.01;
    return { row: form(isRare, isRare && at >= CHANGE, random), label: isRare ? "rare" : "common", weight: 1 };
  });
}

function play(data: readonly Labelled[], options = {}, reloadEvery = ROWS) {
  const named: (readonly string[])[] = [];
  const onDrift = ({ fields }: DriftEvent): void => void named.push(fields);
  let model = new Classifier({ learner: "naive-bayes", chunkSize: 500, onDrift, ...options });
  let bytes = model.save();
  for (let from = 0; from < data.length; from += reloadEvery) {
    const part = data.slice(from, from + reloadEvery);
    model.learnMany(
      part.map(({ row }) => row),
      part.map(({ label }) => label),
      { weights: part.map(({ weight }) => weight) },
    );
    bytes = model.save();
    model.dispose();
    model = Classifier.load(bytes, { onDrift });
  }
  model.dispose();
  return { named, bytes };
}

test.each<[string, string, Form]>([
  ["moves further out", "a", moving(6, 0)],
  ["joins the common class", "a", moving(0, 0)],
  ["swaps its fields", "a|b", moving(0, 2.2)],
  [
    "changes its categories",
    "shop",
    (isRare, moved, random) => ({ shop: `s${Math.floor(isRare ? 3 * (random() + Number(moved)) : 20 * random())}` }),
  ],
  ["changes its words", "body", (isRare, moved, random) => ({ body: words(moved ? "c" : isRare ? "b" : "a", random) })],
])("reports once that a 1%% class %s", (_title, field, form) => {
  expect(play(draw(form)).named.map(([first]) => first)).toEqual([expect.stringMatching(`^(${field})$`)]);
});

test.each([
  { chunkSize: 30 },
  { chunkSize: 3_000 },
  ...["auto", "linear", "boost", "huwrs-ip", "cfim"].map((learner) => ({ learner })),
])("reports once that a 1%% class moves, with %o", (options) => {
  expect(play(draw(moving(-2, 0)), options).named).toHaveLength(1);
});

test.each([
  ["last each day", 3_000, 1, 500],
  ["first each day", 3_000, -1, 100],
  ["in one batch a week", 7_000, 1, 50],
])("is quiet when rare labels come %s", (_title, period, side, chunkSize) => {
  const data = draw(steady)
    .map((item, at) => ({ ...item, rank: 2 * Math.floor(at / period) + side * Number(item.label === "rare") }))
    .sort((a, b) => a.rank - b.rank);
  expect(play(data, { chunkSize }).named).toEqual([]);
});

test("is quiet when only flagged rows and a weighted audit come to be labelled", () => {
  const random = seeded(2);
  const data = [...draw(steady), ...draw(steady)].flatMap((item, at) => {
    if (at < 4_000 || Number(item.row.a) > 1) return [item];
    return random() < 0.1 ? [{ ...item, weight: 10 }] : [];
  });
  expect(play(data.map((item) => ({ ...item, weight: 1 }))).named).not.toEqual([]);
  expect(play(data).named).toEqual([]);
});

test("gives the same event and state when it is saved and loaded as evidence builds up", () => {
  const data = draw(moving(0, 0));
  expect(play(data, {}, 777)).toEqual(play(data));
});
