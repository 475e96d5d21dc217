import { expect, test } from "vitest";
import { generate } from "../../../src/evaluate/index.js";

const logOf = (options: { rows: number; seed?: number }) =>
  [...generate("payments", options)].flatMap(({ rows, labels }) =>
    rows.map((row, index) => ({ ...row, isFraud: labels[index] === "fraud" })),
  );
const log = logOf({ rows: 40_001 });
const fraudShare = (rows: typeof log) => rows.filter(({ isFraud }) => isFraud).length / rows.length;

test("gives the rows asked for, in order of time, with ids of their own and rare fraud", () => {
  expect(new Set(log.map(({ id }) => id)).size).toBe(40_001);
  const times = log.map(({ time }) => Date.parse(time));
  expect(times.every((time, row) => time >= times[Math.max(0, row - 1)])).toBe(true);
  expect(log.some(({ device }) => device === null)).toBe(true);
  expect(fraudShare(log)).toBeGreaterThan(0.004);
  expect(fraudShare(log)).toBeLessThan(0.01);
});

test("a seed fixes the log, whatever its length", () => {
  expect(logOf({ rows: 700 })).toEqual(log.slice(0, 700));
  expect(logOf({ rows: 700, seed: 2 })).not.toEqual(log.slice(0, 700));
});

test("a burst on a card and a device new to it are signs of fraud, but no proof", () => {
  const lastPaid = new Map<string, number>();
  const pairs = new Set<string>();
  const [inBurst, onNewDevice]: (typeof log)[] = [[], []];
  for (const payment of log) {
    const { card, device } = payment;
    const time = Date.parse(payment.time);
    if (time - (lastPaid.get(card) ?? 0) < 3_600_000) inBurst.push(payment);
    if (device !== null && lastPaid.has(card) && !pairs.has(card + device)) onNewDevice.push(payment);
    lastPaid.set(card, time);
    pairs.add(card + device);
  }
  for (const signed of [inBurst, onNewDevice]) {
    expect(fraudShare(signed)).toBeGreaterThan(2 * fraudShare(log));
    expect(fraudShare(signed)).toBeLessThan(0.5);
  }
});

test("refuses the options of the drifting tables", () => {
  const options = { rows: 10, drift: "gradual" };
  expect(() => generate("payments", options)).toThrow('"payments" has no option "drift"; it takes rows, seed');
});
