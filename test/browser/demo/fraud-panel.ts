import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { paymentFeed } from "../../../demo/web/worker/fraud/feed.js";
import { reasonsForFraud } from "../../../demo/web/worker/fraud/reasons.js";
import { generate } from "../../../src/evaluate/index.js";
import { EventClassifier } from "../../../src/events/index.js";
import { shows, visit } from "./site.js";

const DAY = 86_400_000;
const dateOf = (time: number) =>
  new Date(time).toLocaleDateString("en", { day: "numeric", month: "short", timeZone: "UTC" });

function firstDays(count: number) {
  const feed = paymentFeed();
  return Array.from({ length: count }, () => feed.next().value);
}

const alertsIn = (page: Page) =>
  page.locator("#fraud-alerts details").evaluateAll((alerts) =>
    alerts.map((alert) => ({
      id: /p\d+/.exec(alert.querySelector(".reasons p").textContent)[0],
      cells: Array.from(alert.querySelectorAll("summary > * > :last-child"), (cell) => cell.textContent),
      reasons: Array.from(alert.querySelectorAll(".reasons li span"), (reason) => reason.textContent),
    })),
  );

test("the feed gives every payment without its label, and every fraud's chargeback days later", () => {
  const days = firstDays(20);
  const arrivals = days.flatMap((day) => day.arrivals);
  for (const day of days) expect(day.arrivals.every(({ at }) => at >= day.start && at < day.start + DAY)).toBe(true);
  expect(arrivals.every(({ at }, place) => place === 0 || at >= arrivals[place - 1].at)).toBe(true);
  const payments = arrivals.filter(({ payment }) => payment);
  const batches = [...generate("payments", { rows: payments.length })];
  const [rows, labels] = [batches.flatMap((batch) => batch.rows), batches.flatMap((batch) => batch.labels)];
  expect(JSON.stringify(payments.map(({ id, payment }) => ({ id, ...payment })))).toBe(JSON.stringify(rows));

  const frauds = new Map(payments.filter((_, row) => labels[row] === "fraud").map(({ id, at }) => [id, at]));
  const chargebacks = arrivals.filter(({ payment }) => !payment);
  for (const { id, at } of chargebacks) expect(at - frauds.get(id)).toBeGreaterThanOrEqual(2 * DAY);
  const due = [...frauds].filter(([, at]) => at < days[11].start).map(([id]) => id);
  expect(due.length).toBeGreaterThan(20);
  expect(chargebacks.map(({ id }) => id)).toEqual(expect.arrayContaining(due));
});

test("shows each day's highest scores with their reasons then, and each outcome only once it has come", async () => {
  const page = await visit("fraud");
  // The page opens on the 35th day. This replays the feed to the end of that day, and no further.
  const days = firstDays(35 + 8);
  const today = days[34];
  const model = new EventClassifier({
    time: "time",
    entities: ["card", "merchant", "device"],
    positive: "fraud",
    feedback: { maxAgeSeconds: 7 * 86_400, defaultLabel: "fine" },
  });
  await shows(page, "#fraud-today", "Feb 4");
  const shown = await alertsIn(page);
  const scored = [];
  for (const { id, at, payment } of days.slice(0, 35).flatMap(({ arrivals }) => arrivals)) {
    if (!payment) {
      model.advance(at);
      model.label(id, "fraud");
      continue;
    }
    const explanation = shown.some((alert) => alert.id === id) && model.explain(payment, { limit: 40 });
    const score = model.score(payment, { id }).probabilities.fraud;
    if (at >= today.start) scored.push({ id, payment, score, explanation });
  }
  const top = scored.sort((a, b) => b.score - a.score).slice(0, 10);
  const expectedOn = (day: number) =>
    top.map(({ id, payment, score, explanation }) => {
      const { time, card, merchant, category, amount } = payment;
      const known = days.slice(0, day + 1).flatMap(({ arrivals }) => arrivals);
      const chargeback = known.find((arrival) => arrival.id === id && !arrival.payment);
      const outcome = chargeback ? `fraud, ${dateOf(chargeback.at)}` : day >= 34 + 7 ? "fine" : "waiting";
      const money = amount.toLocaleString("en", { minimumFractionDigits: 2 });
      return {
        id,
        cells: [time.slice(11, 16), card, `${merchant} ${category}`, money, `${(100 * score).toFixed(1)}%`, outcome],
        reasons: reasonsForFraud(explanation, payment).map(({ text }) => text),
      };
    });
  expect(shown).toEqual(expectedOn(34));

  const outcomes = new Set();
  for (let day = 35; day < days.length; day++) {
    await page.click("#fraud-next");
    await shows(page, "#fraud-today", dateOf(days[day].start));
    // Once chosen, the day stays so as it ages.
    if (day === 35) await page.locator("#fraud-days :checked").press("ArrowDown");
    const alerts = await alertsIn(page);
    expect(alerts).toEqual(expectedOn(day));
    for (const { cells } of alerts) outcomes.add(cells[5].split(",")[0]);
  }
  expect(outcomes).toEqual(new Set(["waiting", "fraud", "fine"]));

  // The record is of the days from the 22nd to a week ago, by the chargebacks that have come.
  const settled = new Set(
    days.slice(21, -7).flatMap(({ arrivals }) => arrivals.flatMap(({ id, payment }) => (payment ? [id] : []))),
  );
  const frauds = days.flatMap(({ arrivals }) => arrivals).filter(({ id, payment }) => !payment && settled.has(id));
  const record = await page.textContent("#fraud-record");
  const caught = Number(new RegExp(`caught (\\d+) of ${frauds.length}`).exec(record)[1]);
  expect(caught).toBeGreaterThan(frauds.length / 2);
  expect(record).toContain(`${((100 * caught) / (10 * 15)).toFixed(0)}% of alerts were fraud`);

  for (let age = 0; age < 14; age++) {
    await page.locator("#fraud-days :checked").press("ArrowDown");
    for (const { reasons } of await alertsIn(page)) {
      expect(reasons.length).toBeGreaterThan(0);
      expect(reasons.join("\n")).not.toMatch(/: |undefined|NaN|∞|seconds/);
    }
  }
  await page.click("#fraud-back");
  await shows(page, "#fraud-day", "Today's alerts");

  // It plays by itself, until someone reaches an alert by keyboard.
  await page.click("#fraud-toggle");
  await shows(page, "#fraud-today", /Feb (1[3-9]|2\d)/);
  expect(await page.textContent("#fraud-toggle")).toBe("Pause");
  await page.locator("#fraud-restart").press("Tab");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  expect(await page.textContent("#fraud-toggle")).toBe("Run");
  expect(await page.locator("#fraud-alerts li:nth-child(2) :focus + .reasons").isVisible()).toBe(true);
});
