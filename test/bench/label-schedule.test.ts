import { describe, expect, it } from "vitest";
import { REGIMES, type Regime, scheduleOf } from "../../bench/label-schedule.js";
import { Random } from "../../src/math/random.js";

const CHUNK = 20;
const random = new Random(1);
// 35 whole chunks and a part of one. The first row is rare, so that "common" cannot mean "first seen".
const labels = [
  "fraud",
  ...Array.from({ length: 35 * CHUNK + 6 }, () => ["fraud", "abuse"][random.bits() % 12] ?? "ok"),
];
const chunkOf = (row: number) => Math.floor(row / CHUNK);
const LAST_CHUNK = chunkOf(labels.length - 1);

/** The chunk after which a row's label is due. */
const DUE: Record<Regime, (row: number) => number> = {
  prompt: chunkOf,
  immediate: chunkOf,
  delayed: (row) => chunkOf(row) + 10,
  batched: (row) => (labels[row] === "ok" ? chunkOf(row) : 10 * Math.floor(chunkOf(row) / 10) + 9),
};

describe("the label schedule", () => {
  it.each(REGIMES)("gives each %s label once, when it is due, and none that is due after the end", (regime) => {
    const { arrivals } = scheduleOf(regime, labels, CHUNK);
    const given = arrivals.flatMap((rows, chunk) => rows.map((row) => ({ row, chunk })));
    const due = labels.map((_, row) => ({ row, chunk: DUE[regime](row) })).filter(({ chunk }) => chunk <= LAST_CHUNK);
    expect(arrivals).toHaveLength(LAST_CHUNK + 1);
    expect(given.sort((a, b) => a.row - b.row)).toEqual(due);
  });

  it("gives a batch in the stream's order, after its chunk's common labels", () => {
    const rows = [...labels.keys()];
    const common = rows.filter((row) => labels[row] === "ok" && chunkOf(row) === 19);
    const rare = rows.filter((row) => labels[row] !== "ok" && DUE.batched(row) === 19);
    expect(new Set(rare.map((row) => labels[row])).size).toBe(2);
    expect(scheduleOf("batched", labels, CHUNK).arrivals[19]).toEqual([...common, ...rare]);
  });

  it.each(REGIMES)("starts scoring once the first rare %s label has come", (regime) => {
    const { arrivals, firstScored } = scheduleOf(regime, labels, CHUNK);
    expect(firstScored).toBe(1 + arrivals.findIndex((rows) => rows.includes(0)));
  });
});
