import { expect, test } from "vitest";
import { server, shows, visit } from "./demo/site.js";

test("works by keyboard, with a name and a visible focus on each control", async () => {
  const page = await visit("");
  await shows(page, "#fraud-today", "Feb 4");
  const reached: string[] = [];
  while (reached.at(-1) !== "Run the benchmark" && reached.length < 60) {
    await page.keyboard.press("Tab");
    const { name, outline } = await page.evaluate(() => {
      const control = document.activeElement as HTMLInputElement;
      const label = control.labels?.[0] ?? control;
      const shown = ["file", "radio"].includes(control.type) ? label : control;
      return { name: label.textContent.trim(), outline: getComputedStyle(shown).outlineStyle };
    });
    expect([name !== "", outline]).toEqual([true, "solid"]);
    if (name === "Rare share") await page.keyboard.press("ArrowRight");
    if (name === "This is spam") await page.keyboard.press("Enter");
    reached.push(name);
  }
  expect(reached).toHaveLength(
    await page
      .locator(":is(a, button, input, select, summary, textarea):visible:not(:disabled, [type=radio]:not(:checked))")
      .count(),
  );
  await shows(page, "#race-share-value", "6%");
  await shows(page, "#message-status", "Learned as spam");
});

test("times the kernels, and fits a dark phone with every panel filled", async () => {
  const page = await visit("fraud", { viewport: { width: 320, height: 640 }, colorScheme: "dark" });
  await page.click("#fraud-days label >> nth=5");
  await shows(page, "#fraud-alerts", "fraud, Feb");
  await page.click("#race-drift");
  await shows(page, "#race-events", "A new fraud pattern");
  await page.click("#kernels-run");
  await page.fill("#message-text", "prize ".concat("w".repeat(300)));
  await page.click("text=This is spam");
  await page.selectOption("#file-learners", "all");
  await page.click("#file-sample");
  await shows(page, "#file-results", /huwrs-ip.*Average precision0\.\d{4}/);
  await shows(page, "#kernels-status", /Geometric mean of \d+ cases: \d+\.\d×/);
  await shows(page, "#kernels-results", /scoreTree.*leaves[\d.]+×/);
  expect(await page.textContent("#race-toggle")).toBe("Run");
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
  const spilling = await page
    .locator("#fraud :is(.alert, .day, .reasons), #fraud :is(.alert, .day) > *, .results")
    .evaluateAll((parts) =>
      parts.filter((part) => part.scrollWidth > part.clientWidth).map((part) => part.textContent),
    );
  expect(spilling).toEqual([]);
  for (const panel of ["#file", "#kernels"]) {
    const gaps = await page.locator(`${panel} thead th:not(:first-child)`).evaluateAll((headings) => {
      const boxes = headings.map((heading) => {
        const text = document.createRange();
        text.selectNodeContents(heading);
        return text.getBoundingClientRect();
      });
      return boxes.slice(1).map(({ left }, index) => left - boxes[index].right);
    });
    expect(Math.min(...gaps)).toBeGreaterThan(8);
  }
  expect(await page.evaluate(() => getComputedStyle(document.body).backgroundColor)).toBe("rgb(15, 18, 24)");
});

test("each panel says so if its worker cannot be loaded, and works once it can", async () => {
  const page = await visit("race", { reducedMotion: "no-preference" });
  await page.context().route("**/assets/main-*.js", (route) => route.fulfill({ status: 404 }));
  await page.reload();
  for (const [panel, button] of [
    ["race"],
    ["fraud"],
    ["messages"],
    ["file", "#file-sample"],
    ["kernels", "#kernels-run"],
  ]) {
    await page.locator(`#${panel}`).scrollIntoViewIfNeeded();
    if (button) await page.click(button);
    await shows(page, `#${panel} .error`, /could not be loaded.*try again or reload/);
    if (panel === "race") expect(await page.textContent("#race-toggle")).toBe("Run");
  }
  await page.context().unrouteAll();
  await page.click("#race-toggle");
  await shows(page, "#race-rows", /[1-9]/);
  expect(await page.textContent("#race .error")).toBe("");
  await page.fill("#message-text", "prize");
  await shows(page, "#message-teach", "This is spam");
});

test("is served on loopback, under a strict policy", async () => {
  expect(server.httpServer.address()).toMatchObject({ address: "127.0.0.1" });
  const page = await visit("file");
  const policy = await page.getAttribute("meta[http-equiv=Content-Security-Policy]", "content");
  expect(policy).toMatch(/^default-src 'none'/);
  expect(policy).not.toMatch(/'unsafe-|\*|:/);
});
