import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "vite";
import { expect, onTestFinished, test } from "vitest";
import { Classifier } from "../../src/index.js";
import { openGuide } from "../guides/guide.js";
import { launchChromium } from "./chromium.js";
import { serveStaticSite } from "./static-site.js";

test("the guide's pages run as written, under its policy, and keep the corrections of several tabs", async () => {
  const { cwd, take, takeAll, node } = openGuide("docs/guides/run-in-a-page.md");
  const [train, firstPage, filter, worker, secondPage, ...cloudflare] = takeAll("js");
  // test/runtimes/workerd.test.ts runs these two.
  expect([...cloudflare, take("sh")]).toEqual(Array(2).fill(expect.stringContaining("cloudflare.js")));

  mkdirSync(join(cwd, "public"));
  node(train);
  writeFileSync(join(cwd, "index.html"), take("html"));
  const [header, policy] = take("http").trim().split(": ");
  const site = await serveStaticSite(join(cwd, "dist"), { [header]: policy });
  onTestFinished(() => site.close());
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const context = await browser.newContext();

  /** Each block's first line names its file. */
  async function publish(...blocks) {
    for (const code of blocks) writeFileSync(join(cwd, code.match(/^\/\/ (\S+)/)[1]), code);
    await build({ root: cwd, logLevel: "error" });
  }
  async function printedByNewTab() {
    const page = await context.newPage();
    const printed = page.waitForEvent("console", (message) => message.type() === "log");
    await page.goto(site.url);
    return (await printed).text();
  }

  await publish(firstPage);
  expect(await printedByNewTab()).toBe("spam");

  const uncorrected = Classifier.load(readFileSync(join(cwd, "public/full.bin")));
  expect(uncorrected.predict(secondPage.match(/text: "(.*?)"/)[1]).label).toBe("ham");
  await publish(filter, worker, secondPage);
  expect(await printedByNewTab()).toBe("spam");
  expect(await Promise.all([printedByNewTab(), printedByNewTab()])).toEqual(["spam", "spam"]);
  const kept = await context.pages()[0].evaluate(async () => (await caches.match("/full.bin")).bytes());
  expect(Classifier.load(kept).status().counts).toEqual({ spam: 2 + 3, ham: 2 });
});
