import { expect, test } from "vitest";
import { once, outcome } from "./expectations.js";
import { forEachLearner } from "./learners.js";
import { eventful, noisy, slice, stream, toColumns } from "./streams.js";

const data = eventful(1_350);
const start = slice(data, 0, 120);
const rest = slice(data, 120);
const probe = data.rows.filter((_, row) => row % 15 === 0);

const naming = (row, field) =>
  expect.objectContaining({ name: "RowError", row, field, message: expect.stringContaining(`row ${row}`) });

forEachLearner(({ train }) => {
  const atStart = once(() => outcome(train(start), probe));
  const atEnd = once(() => outcome(train(data), probe));

  test.each([Infinity, -Infinity])("refuses %s with the field's name", (value) => {
    const model = train(start);
    expect(() => model.learn({ x: value }, "a")).toThrow(/field "x"/);
    expect(() => model.predict({ stranger: value })).toThrow(/field "stranger"/);
    expect(() => model.predict([1, value])).toThrow(/field "1"/);
    expect(() => model.predictColumns({ x: [1, value] })).toThrow(naming(1, "x"));
    expect(outcome(model, probe)).toEqual(atStart());
  });

  // The rows before the bad one fill chunks, and bring new fields and classes.
  test.each([
    [200, 300],
    [1_200, 1_230],
  ])("is as it was after a bad row at %i of %i", (position, count) => {
    const model = train(start);
    const { rows, labels } = slice(rest, 0, count);
    const badRows = rows.with(position, { fresh: 1, y: Infinity });
    expect(() => model.learnMany(badRows, labels)).toThrow(naming(position, "y"));
    expect(() => model.learnMany(rows, labels.with(position, null))).toThrow(naming(position, undefined));
    expect(() => model.observe(badRows)).toThrow(naming(position, "y"));
    expect(() => model.predictMany(badRows)).toThrow(naming(position, "y"));
    expect(outcome(model, probe)).toEqual(atStart());

    model.learnMany(rest.rows, rest.labels);
    expect(outcome(model, probe)).toEqual(atEnd());
  });

  test("is as it was after a bad value late in a column", () => {
    const model = train(start);
    const { rows, labels } = stream(noisy, 1_100);
    const columns = toColumns(rows);
    columns.z[1_050] = Infinity;
    expect(() => model.learnColumns(columns, labels)).toThrow(naming(1_050, "z"));
    expect(outcome(model, probe)).toEqual(atStart());
  });
});
