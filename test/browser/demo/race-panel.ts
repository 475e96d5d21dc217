import { expect, test } from "vitest";
import { figureIn, shows, visit } from "./site.js";

test("races, and shows the drifts that are caused and detected", async () => {
  const page = await visit("race", { reducedMotion: "no-preference" });
  await expect.poll(() => figureIn(page, "#race-rows"), { timeout: 30_000 }).toBeGreaterThan(10_000);
  expect(await figureIn(page, "#race-quality .legend b")).toBeGreaterThan(0.7);
  expect(await figureIn(page, "#race-speed .legend b")).toBeGreaterThan(0);
  const weights = await page.locator("#race-weights .legend b").allTextContents();
  expect(weights.reduce((sum, text) => sum + (Number.parseFloat(text) || 0), 0)).toBeCloseTo(100, -1);
  expect(await page.locator("#race canvas").count()).toBe(3);

  await page.click("#race-drift");
  await shows(page, "#race-events", /detected at row.*A new fraud pattern/);
  await page.click("#race-return");
  await shows(page, "#race-events", "The first fraud pattern returns");
  await page.getByLabel("Rare share").fill("20");
  await shows(page, "#race-events", "The rare share becomes 20%");
  await page.click("#race-restart");
  await shows(page, "#race-events", /^$/);
});

test("a race that starts paused explains itself, ignores a dimmed button, and drifts at the first press", async () => {
  const page = await visit("race");
  await shows(page, "#race-rows", "6,000 rows");
  for (const [metric, meaning] of [
    ["kappa", "0 is no better than chance"],
    ["recall", "the share that a learner caught"],
  ]) {
    await page.selectOption("#race-metric", metric);
    await shows(page, "#race-meaning", meaning);
  }
  const terms = (await page.locator("#race dt").allTextContents()).flatMap((term) => term.split(", "));
  const keys = (await page.locator("#race .legend li").allTextContents()).map((key) => key.split(" ")[0]);
  expect(terms).toEqual(expect.arrayContaining([...keys, "Drift", "Rare share"]));

  await page.click("#race-return", { force: true });
  await page.press("#race-return", "Enter");
  expect(await page.textContent("#race-toggle")).toBe("Run");

  await page.click("#race-drift");
  await shows(page, "#race-events", /detected at row.*A new fraud pattern caused at row 6,000/);
  // In one turn of the page, so that no chunk comes between.
  await page.evaluate(() => {
    for (const id of ["race-restart", "race-drift"]) document.getElementById(id).click();
  });
  await shows(page, "#race-events li:last-child", "A new fraud pattern caused at row 6,000");
  await expect.poll(() => page.locator("#race-events .caused").count(), { timeout: 30_000 }).toBe(1);
});

test("the slider's steps leave one entry, and the drifts, on the list of events", async () => {
  const page = await visit("race", { reducedMotion: "no-preference" });
  await shows(page, "#race-rows", /[1-9]/);
  await page.click("#race-drift");
  for (let share = 6; share <= 11; share++) {
    await page.getByLabel("Rare share").press("ArrowRight");
    await shows(page, "#race-events", `becomes ${share}%`);
  }
  expect(await page.locator("#race-events .caused").allTextContents()).toEqual([
    expect.stringContaining("becomes 11%"),
    expect.stringContaining("A new fraud pattern"),
  ]);
});
