import { expect, test } from "vitest";
import { expectSame, once, outcome } from "./expectations.js";
import { CHUNK, CORE_OR_ALL, forEachLearner } from "./learners.js";
import { concat, eventful, FORMS, MANY, mapRows, noisy, seeded, slice, stream, toColumns } from "./streams.js";

const data = eventful(1_250);
const unlabelled = eventful(700, 3);
const probe = eventful(900, 2).rows.filter((_, row) => row % 10 === 0);

/** Calls `take` with runs of a stream whose lengths cycle through `sizes`. */
function inRuns(whole, sizes, take) {
  for (let from = 0, call = 0; from < whole.rows.length; call++) {
    const to = from + sizes[call % sizes.length];
    take(slice(whole, from, to));
    from = to;
  }
}

const SPLITS = [[[1]], [[7, 0, 130, 1]], [[CHUNK]], [[513, 512]], [[30, 1_100]]];

forEachLearner(({ create, train }) => {
  const fromOneCall = once(() => outcome(train(data), probe));

  /** The outcomes along the way, when rows are observed in calls of these sizes. */
  function observing(sizes) {
    const model = create();
    const outcomes = [];
    inRuns(data, [450], ({ rows, labels }) => {
      model.learnMany(rows, labels);
      inRuns(unlabelled, sizes, (run) => model.observe(run.rows));
      outcomes.push(outcome(model, probe));
    });
    return outcomes;
  }
  const observingInOneCall = once(() => observing([unlabelled.rows.length]));

  test.each(SPLITS)("learns the same from calls of %j rows as from one call", (sizes) => {
    const model = create();
    inRuns(data, sizes, ({ rows, labels }) =>
      rows.length === 1 ? model.learn(rows[0], labels[0]) : model.learnMany(rows, labels),
    );
    expect(outcome(model, probe)).toEqual(fromOneCall());
  });

  test("predicts the same within the first chunk however it was filled", () => {
    const start = slice(data, 0, 611);
    const model = create({ chunkSize: 1_000 });
    inRuns(start, [1, 37], ({ rows, labels }) => {
      model.learnMany(rows, labels);
      model.predict(probe[0]);
    });
    expectSame(model, train(start, { chunkSize: 1_000 }), probe);
  });

  test("learns the same when the dense columns run out in the middle of a call", () => {
    const widening = stream(
      (index, random, row) => Array.from({ length: 900 + row }, () => index + 3 * random()),
      2.5 * CHUNK,
    );
    const model = create();
    inRuns(widening, [1], ({ rows, labels }) => model.learnMany(rows, labels));
    expectSame(model, train(widening), widening.rows.slice(100, 150));
  });

  test.each(SPLITS.slice(0, 4))("observes the same from calls of %j rows as from one call", (sizes) => {
    expect(observing(sizes)).toEqual(observingInOneCall());
  });

  test("predicts a row the same alone as in a long call", () => {
    const model = train(data);
    expect(data.rows.map((row) => model.predict(row))).toEqual(model.predictMany(data.rows));
  });

  test("is not changed by predictions, even of fields that it has not learned", () => {
    const model = create();
    inRuns(data, [23], ({ rows, labels }) => {
      model.predictMany([...probe.slice(-5), { stranger: 1, late: 2 }, ...rows]);
      model.predictColumns({ later: [1], stranger: [2] });
      model.status();
      model.learnMany(rows, labels);
    });
    expect(outcome(model, probe)).toEqual(fromOneCall());
  });

  test("does not depend on the order of keys", () => {
    const random = seeded(5);
    const shuffle = (row) => {
      if (row.constructor !== Object) return row;
      const ranked = Object.entries(row).map((entry) => ({ entry, rank: random() }));
      return Object.fromEntries(ranked.sort((a, b) => a.rank - b.rank).map(({ entry }) => entry));
    };
    expect(outcome(train(mapRows(data, shuffle)), probe.map(shuffle))).toEqual(fromOneCall());
  });

  test("keeps nothing of the caller's rows", () => {
    const erase = (value) => {
      if (typeof value !== "object" || value === null) return;
      for (const key of Object.keys(value)) {
        erase(value[key]);
        value[key] = 0;
      }
    };
    const original = stream(FORMS["all forms mixed"], 3.5 * CHUNK);
    const model = create();
    inRuns(structuredClone(original), [1, 9], (run) => {
      model.learnMany(run.rows, run.labels);
      erase(run);
    });
    const reference = train(original);
    for (const each of [model, reference]) each.flush();
    expectSame(model, reference, original.rows);
  });

  test.each([0, 7, -1, 2 ** 40])("repeats itself with seed %i, whatever other models do meanwhile", (seed) => {
    const [model, other] = [create({ seed }), create({ seed: 3, chunkSize: 70 })];
    inRuns(slice(data, 0, 600), [60], ({ rows, labels }) => {
      model.learnMany(rows, labels);
      other.learnMany(probe.slice(0, rows.length), labels);
      other.predictMany(rows);
    });
    expectSame(model, train(slice(data, 0, 600), { seed }), probe);
  });

  test("takes columns exactly as it takes rows", () => {
    const gappy = (index, random, row) => ({
      ...noisy(index, random),
      ...(random() < 0.1 && { x: Number.NaN }),
      ...(row > 620 && { late: index + 2 * random() }),
    });
    const blank = { rows: [{}], labels: ["a"] };
    const whole = concat(stream(noisy, 150, { classes: ["a", "b"] }), blank, stream(gappy, 1_300, { classes: MANY }));
    const model = create();
    inRuns(whole, [50, 700, 600], ({ rows, labels }) => model.learnColumns(toColumns(rows), labels));
    const reference = train(whole);
    expectSame(model, reference, whole.rows);

    const { classes } = reference.status();
    for (const rows of [whole.rows, whole.rows.slice(0, 200)]) {
      const expected = reference.predictMany(rows).flatMap(({ probabilities }) => classes.map((c) => probabilities[c]));
      expect(model.predictColumns(toColumns(rows))).toEqual(Float64Array.from(expected));
    }
  });

  test("takes an array of columns as it takes array rows", () => {
    const whole = stream((index, random) => Object.values(noisy(index, random)), 3 * CHUNK);
    const model = create();
    model.learnColumns(Object.values(toColumns(whole.rows)), whole.labels);
    expectSame(model, train(whole), whole.rows);
  });
}, CORE_OR_ALL);
