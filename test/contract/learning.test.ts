import { expect, test } from "vitest";
import { expectLearned, expectSame, expectSound } from "./expectations.js";
import { CHUNK, CORE_OR_ALL, forEachLearner } from "./learners.js";
import { concat, FORMS, MANY, noisy, numbers, slice, stream, TWO, unseen, without } from "./streams.js";

const LONG_STREAMS = [TWO, MANY].flatMap((classes) =>
  Object.entries(FORMS).map(([name, form]) => [
    classes.length,
    name,
    stream(form, 4_000, { classes }),
    unseen(form, classes),
  ]),
);

forEachLearner(({ create, train }) => {
  test("predicts null before any learning", () => {
    const model = create();
    const { rows } = unseen(FORMS["all forms mixed"]);
    model.observe(rows);
    model.flush();
    model.learnMany([], []);
    expect(model.predictMany(rows)).toEqual(rows.map(() => ({ label: null, probabilities: {} })));
    expect(model.predictColumns({ x: [1, 2] })).toHaveLength(0);
    expect(model.status()).toMatchObject({ learned: 0, chunks: 0, classes: [], fields: {} });
  });

  test.each(LONG_STREAMS)("learns %i classes from %s", (_count, _name, data, probe) => {
    expectLearned(train(data, { chunkSize: 500 }), probe);
  });

  test("is useful before the first chunk is full", () => {
    const { rows, labels } = stream(numbers, 80);
    const model = create({ chunkSize: 500 });
    model.learn(rows[0], labels[0]);
    expect(model.predict(rows[1])).toEqual({ label: labels[0], probabilities: { [labels[0]]: 1 } });
    for (let row = 1; row < rows.length; row++) {
      model.learn(rows[row], labels[row]);
      expectSound(model, rows.slice(0, 5));
    }
    expect(model.status()).toMatchObject({ learned: 80, pending: 80, chunks: 0 });
    expectLearned(model, unseen(numbers));
  });

  test("works with the smallest chunks", () => {
    const model = train(stream(numbers, 101, { classes: MANY }), { chunkSize: 2 });
    model.flush();
    expectSound(model, unseen(numbers).rows);
  });

  test("flush learns a part-filled chunk, and a second flush does nothing", () => {
    const all = stream(numbers, 1_000, { classes: ["a", "b", "late"] });
    const data = concat(slice(without(all, "late"), 0, 200), slice(all, 0, 190));
    const [once, twice] = [train(data, { chunkSize: 200 }), train(data, { chunkSize: 200 })];
    expect(once.status()).toMatchObject({ learned: 390, pending: 190, chunks: 1 });
    once.flush();
    twice.flush();
    twice.flush();
    expect(once.status()).toMatchObject({ learned: 390, pending: 0, chunks: 2 });
    expectSame(twice, once, all.rows);
    const late = all.rows.filter((_, row) => all.labels[row] === "late");
    expect(Math.min(...once.predictMany(late).map(({ probabilities }) => probabilities.late))).toBeGreaterThan(0);
  });

  test.each(["a", "b", "c"])("still predicts class %s after a chunk that lacks it", (absent) => {
    const classes = ["a", "b", "c"];
    const lacking = slice(without(stream(numbers, 1_000, { classes, seed: 2 }), absent), 0, CHUNK);
    expectLearned(train(concat(stream(numbers, 4 * CHUNK, { classes }), lacking)), unseen(numbers, classes));
  });

  test.each(TWO)("still predicts class %s after a chunk that holds only the other", (absent) => {
    const lacking = slice(without(stream(numbers, 1_000, { seed: 2 }), absent), 0, CHUNK);
    expectLearned(train(concat(stream(numbers, 4 * CHUNK), lacking)), unseen(numbers));
  });

  test("recovers from first chunks that hold one class", () => {
    const model = train(stream(numbers, 2 * CHUNK, { classes: ["common"] }));
    expect(model.predict({ x: 5 })).toEqual({ label: "common", probabilities: { common: 1 } });
    const { rows, labels } = stream(numbers, 6 * CHUNK);
    model.learnMany(rows, labels);
    expectLearned(model, unseen(numbers));
  });

  test("learns a class that appears late", () => {
    const classes = [...TWO, "late"];
    const model = train(stream(numbers, 4 * CHUNK));
    const probe = unseen(numbers, classes);
    model.learn({ x: 9, y: -9, z: 9 }, "late");
    model.observe(probe.rows);
    expectSound(model, probe.rows);
    const { rows, labels } = stream(numbers, 8 * CHUNK, { classes, seed: 2 });
    model.learnMany(rows, labels);
    expectLearned(model, probe);
  });

  test("stays sound when members make no errors, then only errors", () => {
    const model = train(stream(numbers, CHUNK));
    for (const classes of [TWO, TWO, TWO.toReversed(), TWO, TWO.toReversed(), TWO]) {
      const { rows, labels } = stream(numbers, CHUNK, { classes });
      model.observe(rows);
      expectSound(model, rows);
      model.learnMany(rows, labels);
      expectSound(model, rows);
    }
  });

  test("stays sound when equal rows have different labels", () => {
    const data = stream(() => ({ x: 1, word: "same" }), 3 * CHUNK, { classes: MANY });
    expectSound(train(data), [data.rows[0], { x: 2 }, { word: "other" }]);
  });

  test("stays sound after observing rows unlike any that it learned", () => {
    const model = train(stream(noisy, 3 * CHUNK));
    for (const row of [{ x: 1e9, y: -1e9, z: 1e9 }, {}, "new words"]) {
      model.observe(new Array(CHUNK).fill(row));
      expectSound(model, unseen(noisy).rows);
    }
    expect(model.status().learned).toBe(3 * CHUNK);
  });
}, CORE_OR_ALL);
