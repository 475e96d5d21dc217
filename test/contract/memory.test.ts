import { expect, onTestFinished, test } from "vitest";
import { scratch } from "../../src/wasm/heap.js";
import { kernels } from "../../src/wasm/instance.js";
import { expectSame, outcome } from "./expectations.js";
import { CORE_OR_ALL, forEachLearner } from "./learners.js";
import { eventful, noisy, slice, stream, toColumns } from "./streams.js";

const data = eventful(950);
const probe = data.rows.filter((_, row) => row % 20 === 0);

const endless = Array.from({ length: 160 }, (_, chunk) => {
  const novel = (row) => Array.from("abcdefghij", (letter) => `${letter}${chunk}r${row}`).join(" ");
  const form = (index, random, row) => ({ ...noisy(index + (chunk % 8), random), note: novel(row) });
  return stream(form, 250, { seed: chunk });
});

/** Calls `after(result, argument)` on each call of a kernel, until the test ends. */
function watch(name, after) {
  const wasm = kernels();
  const original = wasm[name];
  wasm[name] = (argument) => {
    const result = original(argument);
    after(result, argument);
    return result;
  };
  onTestFinished(() => {
    wasm[name] = original;
  });
}

/** Uses every method that touches the heap, and returns all that they gave. */
function exercise(model) {
  const results = [];
  const columns = toColumns(stream(noisy, 30).rows);
  for (let from = 0; from < data.rows.length; from += 70) {
    const { rows, labels } = slice(data, from, from + 70);
    const steps = [
      () => model.observe(rows),
      () => model.learnMany(rows, labels),
      () => model.learnColumns(columns, labels.slice(0, 30)),
      () => model.predictColumns(columns),
      () => outcome(model, probe),
    ];
    for (const step of steps) {
      // Working space that had grown already would allocate nothing.
      scratch.free();
      results.push(step());
    }
  }
  model.flush();
  return [...results, outcome(model, probe)];
}

forEachLearner(({ create, train }) => {
  test("gives the same results when every allocation detaches the memory's buffer", () => {
    const expected = exercise(create());
    const { memory } = kernels();
    const firstView = new Uint8Array(memory.buffer);
    watch("allocate", () => memory.grow(0));
    expect(exercise(create())).toEqual(expected);
    expect(firstView).toHaveLength(0);
  });

  test("gives the same results whatever new blocks happen to hold", () => {
    let filler = 0;
    watch("allocate", (pointer, bytes) => new Uint8Array(kernels().memory.buffer, pointer, bytes).fill(filler));
    const expected = exercise(create());
    // As floats, these are NaN and a large number.
    for (filler of [0xff, 0x55]) expect(exercise(create())).toEqual(expected);
  });

  test.each([50, 950])("frees every block when disposed of after %i rows", (count) => {
    const live = new Set();
    watch("allocate", (pointer) => live.add(pointer));
    watch("release", (_, pointer) => live.delete(pointer));
    const model = train(slice(data, 0, count));
    model.observe(probe);
    model.predictMany(probe);
    scratch.free();
    expect(live.size).toBeGreaterThan(0);
    model.dispose();
    expect(live.size).toBe(0);
  });

  test("refuses use once disposed of, and leaves other models whole", () => {
    const [model, other] = [train(data), train(data)];
    model[Symbol.dispose]();
    model.dispose();
    for (const use of [
      () => model.learn("a", "a"),
      () => model.learnColumns([[1]], ["a"]),
      () => model.predict("a"),
      () => model.predictColumns([[1]]),
      () => model.observe(["a"]),
      () => model.flush(),
      () => model.status(),
    ]) {
      expect(use).toThrow(/disposed/);
    }
    expectSame(other, train(data), probe);
  });

  test("levels off in memory on an endless stream that drifts and never repeats a word", () => {
    const model = create({ chunkSize: 250 });
    const bytes = endless.map(({ rows, labels }) => {
      model.observe(rows);
      model.learnMany(rows, labels);
      return model.status().bytes;
    });
    // Steady growth would double it.
    expect(Math.max(...bytes.slice(80))).toBeLessThan(1.3 * Math.max(...bytes.slice(0, 80)));
  });
}, CORE_OR_ALL);
