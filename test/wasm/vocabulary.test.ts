import fc from "fast-check";
import { expect, test } from "vitest";
import { indices } from "./inputs.js";
import { between, expectClose, forAll } from "./property.js";
import * as twin from "./twins/vocabulary.js";

test("admitKeys and findSlots match their twins, batch after batch in a crowded table", () => {
  forAll({ count: between(0, 21), kinds: fc.constantFrom(30, 900) }, ({ count, kinds }, { inputs, stage, wasm }) => {
    const vocabulary = new Map<number, number>();
    const table = stage.put(new Int32Array(2 * 64));
    const keysBySlot = stage.output(Int32Array, 64);
    const slots = stage.output(Int32Array, count);
    let size = 0;
    for (const withPieces of [false, true, true]) {
      const keys = inputs.ints(count, kinds).map((key) => key | 0x80000000);
      wasm.findSlots(table, 63, stage.put(keys), count, true, slots.pointer);
      expect([...slots.read(count)]).toEqual(twin.findSlots(vocabulary, [...keys]));
      size = wasm.admitKeys(table, 63, size, keysBySlot.pointer, stage.put(keys), count, withPieces, slots.pointer);
      expect([...slots.read(count)]).toEqual(twin.admitKeys(vocabulary, [...keys], withPieces));
      expect([...keysBySlot.read(size)]).toEqual([...vocabulary.keys()]);
    }
  });
});

test("rateKeys matches its twin, with absent classes and unused slots", () => {
  const shape = {
    rowCount: between(1, 70),
    slotCount: between(1, 30),
    classCount: between(1, 5),
    leastRows: between(1, 3),
  };
  forAll(shape, ({ rowCount, slotCount, classCount, leastRows }, { inputs, stage, wasm }) => {
    const rows = inputs.sparse(rowCount, slotCount, 9);
    const labels = inputs.ints(rowCount, classCount);
    const order = indices(rowCount).sort((a, b) => labels[a] - labels[b]);
    const classRows = indices(classCount).map((label) => labels.filter((own) => own === label).length);
    const ratings = stage.output(Float32Array, slotCount);
    wasm.rateKeys(
      stage.put(rows.offsets),
      stage.put(rows.slots),
      stage.put(labels),
      stage.put(order),
      rowCount,
      stage.put(classRows),
      slotCount,
      leastRows,
      stage.output(Int32Array, 4 * slotCount).pointer,
      ratings.pointer,
    );
    expectClose(ratings.view, twin.rateKeys(rows, labels, classRows, slotCount, leastRows), 1e-4);
  });
});
