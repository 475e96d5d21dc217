import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, expect, test } from "vitest";
import { csv, cwd, jsonl, parseLines, read, succeed, write } from "../cli/workspace.js";
import { launchChromium } from "./chromium.js";

const FILE = "<img>&amp;.jsonl";
const FIELD = "<img src=x onerror=alert(1)>";
const LABEL = "</dd><i>label";
const RARE = `"'><script>alert(1)</script>`;
const COMMON = "</table><!--";

// The field jumps halfway, so that its name is listed under a drift.
const rows = Array.from({ length: 2000 }, (_, i) => ({
  [FIELD]: Math.sin(i * i) + (i % 5 === 0 ? 1.5 : 0) + (i < 1000 ? 0 : 5),
  [LABEL]: i % 5 === 0 ? RARE : COMMON,
}));
write(FILE, jsonl(rows));
succeed(
  `evaluate ${FILE} --label ${LABEL} --learner naive-bayes --learner linear --chunk 100 --set decision=adaptive --report r.html`,
);

// One row in 190 is fraud, and the amount jumps every 1,000 rows.
const payments = Array.from({ length: 16_000 }, (_, i) => ({
  amount: Math.sin(i * i) + 5 * (Math.floor(i / 1000) % 2),
  distance: Math.cos(i * i * 3) + (i % 190 === 0 ? 1.4 : 0),
  class: i % 190 === 0 ? "fraud" : "fine",
}));
write("rare.csv", csv(payments));
succeed("evaluate rare.csv --learner linear --chunk 125 --predictions rare.jsonl --report rare.html");

const kinds = Array.from({ length: 4000 }, (_, i) => ({
  x: (i % 20) + 3 * Math.sin(i * i),
  class: `${i % 20 === 1 ? "W".repeat(80) : "kind"}_${i % 20}`,
}));
write("many.csv", csv(kinds));
succeed("evaluate many.csv --learner naive-bayes --learner linear --set decision=argmax --report many.html");

// Three classes are easy. The fourth, one row in 500, looks like them, and is in a quarter of the chunks.
const strays = Array.from({ length: 16_000 }, (_, i) => ({
  x: i % 3,
  class: i % 500 === 7 ? "stray" : `kind_${i % 3}`,
}));
write("strays.csv", csv(strays));
succeed("evaluate strays.csv --learner boost --set decision=argmax --chunk 125 --report strays.html");

const addressOf = (name) => pathToFileURL(join(cwd, name)).href;
const browser = await launchChromium();
afterAll(() => browser.close());

async function open(width, name = "r.html") {
  const page = await browser.newPage({ viewport: { width, height: 800 } });
  const events = [];
  page.on("request", (request) => events.push(request.url()));
  page.on("console", (message) => events.push(message.text()));
  await page.goto(addressOf(name));
  return { page, events };
}

test("shows names as text, and loads nothing else", async () => {
  const { page, events } = await open(1280);
  expect(await page.title()).toBe(`Evaluation of ${FILE}`);
  expect(await page.locator("bdi").allTextContents()).toEqual(
    expect.arrayContaining([FILE, FIELD, LABEL, RARE, COMMON]),
  );
  expect(await page.locator(".matrix [scope=row]").last().locator("bdi").textContent()).toBe(RARE);
  expect(await page.locator("script, img, i").count()).toBe(0);
  expect(events).toEqual([addressOf("r.html")]);
});

test.each([1280, 360])("draws every part within a width of %i", async (width) => {
  const { page } = await open(width);
  for (const name of [
    "Accuracy",
    "Kappa",
    "Precision",
    "Recall",
    "Class shares",
    "Precision by recall",
    "Calibration",
  ]) {
    const mark = page.getByRole("img", { name, exact: true }).locator("path").last();
    expect((await mark.boundingBox()).width, name).toBeGreaterThan(100);
  }
  expect(await page.locator(".strip path[d^=M]").count()).toBe(2);
  expect(await page.locator("table.results, table.matrix, table.speed").count()).toBe(4);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
});

test("on a phone each chart has its legend in view, where a press fades a learner and leaves the page in place", async () => {
  const { page } = await open(360);
  const figures = await page.locator("figure:has(g.s0)").all();
  expect(figures).toHaveLength(6);
  for (const figure of figures) {
    expect((await figure.locator("label").allTextContents()).sort()).toEqual(["linear", "naive-bayes"]);
  }
  const strokes = () =>
    page
      .locator("g.s0 path, label .s0 path")
      .evaluateAll((paths) => [...new Set(paths.map((path) => getComputedStyle(path).stroke))]);
  const lit = await strokes();
  await figures[5].scrollIntoViewIfNeeded();
  const place = await figures[5].boundingBox();
  await figures[5].locator("label").first().click();
  const faded = await strokes();
  expect(faded).toHaveLength(1);
  expect(faded).not.toEqual(lit);
  expect(await figures[5].boundingBox()).toEqual(place);
  await page.keyboard.press("Space");
  expect(await strokes()).toEqual(lit);
});

test("no figure of a table is cut or loses its heading, at any width", async () => {
  const { page } = await open(1280, "many.html");
  const faults = () =>
    [...document.querySelectorAll("td")]
      .filter((cell) => /[1-9]/.test(cell.textContent))
      .filter((cell) => {
        const table = cell.closest("table");
        const { width, right } = cell.getBoundingClientRect();
        const isCut =
          width === 0 ||
          right > table.parentElement.getBoundingClientRect().right + 1 ||
          cell.scrollWidth > cell.clientWidth;
        return isCut || !(table.rows[0].checkVisibility() || getComputedStyle(cell, "::after").content.length > 2);
      })
      .map((cell) => cell.textContent);
  expect(await page.locator(".matrix td").count()).toBeGreaterThan(200);
  for (const width of [320, 390, 520, 640, 768, 900, 1024, 1280]) {
    await page.setViewportSize({ width, height: 800 });
    expect(await page.evaluate(faults), `at ${width}`).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
  }
});

test("classes are named on their shares, in a colour that no learner has", async () => {
  const { page } = await open(1280, "many.html");
  const paints = (selector, paint) =>
    page
      .locator(selector)
      .evaluateAll((marks, paint) => marks.map((mark) => getComputedStyle(mark).getPropertyValue(paint)), paint);
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme });
    const learners = [...(await paints(".swatch path", "stroke")), ...(await paints(".swatch", "--c"))];
    const classes = [...(await paints(".area", "fill")), ...(await paints(".hit, .miss", "--c"))];
    expect(classes.filter((colour) => learners.includes(colour))).toEqual([]);
  }
  expect(await page.locator(".strip:has(.area)").allTextContents()).toEqual([
    ...Array(7).fill(expect.stringMatching(/_\d+: 5%/)),
    expect.stringMatching(/^13 other classes: 65%/),
  ]);
});

test("recall of a very rare class is one line, whose steps are the recall of the rows that they cover", async () => {
  const { page } = await open(1280, "rare.html");
  const figure = page.locator("figure", { has: page.getByRole("img", { name: "Recall", exact: true }) });
  const path = await figure.locator("g.s0 path").getAttribute("d");
  expect(path).toMatch(/^M[\d, ]+$/);
  expect(await figure.locator("p").textContent()).toContain("each with 20 to 24 rows of the class “fraud”");

  const bottom = Number(await figure.locator("text.y").first().textContent());
  const points = path
    .slice(1)
    .split(" ")
    .map((point) => point.split(",").map(Number));
  const predictions = parseLines(read("rare.jsonl").toString());
  const unscored = payments.length - predictions.length;
  const chunkAt = ([x]) => Math.floor(((x / 1000) * payments.length) / 125);
  expect(points).toHaveLength(8);
  for (let i = 0; i < points.length; i += 2) {
    const covered = predictions.slice(
      125 * chunkAt(points[i]) - unscored,
      125 * (chunkAt(points[i + 1]) + 1) - unscored,
    );
    const frauds = covered.filter(({ actual }) => actual === "fraud");
    const recall = frauds.filter(({ label }) => label === "fraud").length / frauds.length;
    expect(1 - (points[i][1] / 1000) * (1 - bottom)).toBeCloseTo(recall, 2);
  }
});

test("the mean recall of many classes counts a very rare one in the chunks that lack it", async () => {
  const { page } = await open(1280, "strays.html");
  const figure = page.locator("figure", { has: page.getByRole("img", { name: "Recall", exact: true }) });
  const bottom = Number(await figure.locator("text.y").first().textContent());
  const heights = (await figure.locator("g.s0 path").getAttribute("d")).match(/(?<=,)\d+/g);
  expect(heights.length).toBeGreaterThan(1);
  for (const height of heights) expect(1 - (height / 1000) * (1 - bottom)).toBeCloseTo(0.75, 1);
});

test("every drift can be seen, and those after the first five are folded away", async () => {
  const { page } = await open(360, "rare.html");
  const drifts = Number((await page.locator(".strip").textContent()).match(/\((\d+)\)/)[1]);
  const lines = page.locator("li:visible", { hasText: "Drift near row" });
  expect(drifts).toBeGreaterThan(5);
  expect(await lines.count()).toBe(5);
  await page.getByText(`${drifts - 5} more`).click();
  expect(await lines.count()).toBe(drifts);
});
