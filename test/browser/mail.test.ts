import { rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { build } from "vite";
import { expect, onTestFinished, test } from "vitest";
import { readMail } from "../../src/mail/index.js";
import { corpusMails } from "../mail/corpus.js";
import { launchChromium } from "./chromium.js";
import { createCoreProject } from "./core-project.js";
import { serveStaticSite } from "./static-site.js";

test("a bundled page reads real mail as Node does", async () => {
  const root = createCoreProject();
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const name of ["postal-mime", "htmlparser2"]) {
    symlinkSync(resolve("node_modules", name), join(root, "node_modules", name));
  }
  const script = 'import { readMail } from "skewstream/mail"; window.readMail = readMail;';
  writeFileSync(join(root, "index.html"), `<script type="module">${script}</script>`);
  await build({ root, configFile: false, logLevel: "error" });
  const site = await serveStaticSite(join(root, "dist"));
  onTestFinished(() => site.close());
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto(site.url);

  const mails = corpusMails("spam-1", 10).map((mail) => new Uint8Array(mail));
  const rows = await page.evaluate((mails) => Promise.all(mails.map(window.readMail)), mails);
  expect(rows).toEqual(await Promise.all(mails.map(readMail)));
});
