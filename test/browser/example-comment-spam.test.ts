import { afterAll, expect, test } from "vitest";
import { startApp } from "../examples/comment-app.js";
import { launchChromium } from "./chromium.js";

const browser = await launchChromium();
afterAll(() => browser.close());

test("a reload posts no form again, whatever became of it", async () => {
  const app = await startApp();
  const page = await browser.newPage();
  const submitAndReload = async (button) => {
    await Promise.all([page.waitForEvent("load"), page.getByRole("button", { name: button }).click()]);
    expect((await page.reload()).request().method()).toBe("GET");
    return page.locator("body").textContent();
  };
  await page.goto(app.home);
  for (const [text, notice] of [
    ["First!", "waits for a moderator"],
    [" ", "is empty"],
    ["long ".repeat(2001), "too long"],
  ]) {
    await page.getByLabel("Comment").fill(text);
    expect(await submitAndReload("Post")).toContain(notice);
  }

  await page.goto(app.moderation);
  expect(await page.getByText("First!").count()).toBe(1);
  // Another moderator is quicker.
  await app.send(app.moderation, { id: await page.locator("[name=id]").inputValue(), label: "ham" });
  expect(await submitAndReload("spam")).toContain("no longer waits");
});

test("pages open with a query string, which they never show, and fit a phone", async () => {
  const app = await startApp();
  await app.teach("W".repeat(200), "ham");
  await app.post("W".repeat(200));
  const page = await browser.newPage({ viewport: { width: 360, height: 700 }, isMobile: true });
  for (const url of [app.home, app.moderation]) {
    await page.goto(url);
    expect(await page.evaluate(() => [innerWidth, document.documentElement.scrollWidth])).toEqual([360, 360]);
    expect((await page.goto(`${url}?from=mail&notice=<i>planted`)).status()).toBe(200);
    expect(await page.content()).not.toContain("planted");
  }
});

test("the moderator's address outlasts a restart, and is another in another folder", async () => {
  const [first, other] = await Promise.all([startApp(), startApp()]);
  const { pathname } = new URL(first.moderation);
  expect(pathname).toMatch(/^\/moderate\/[\da-f-]{36}$/);
  await first.kill();
  const second = await startApp(first.folder);
  const page = await browser.newPage();
  expect((await page.goto(new URL(pathname, second.home).href)).status()).toBe(200);
  expect((await page.goto(new URL(pathname, other.home).href)).status()).toBe(404);
});
