import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Browser, BrowserContext, BrowserContextOptions, Page } from "playwright-core";
import { build, type PreviewServer, preview } from "vite";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { launchChromium } from "../chromium.js";

export const MARKUP = "<img src=x onerror=alert(1)>";
export const folder = mkdtempSync(join(tmpdir(), "skewstream-demo-"));
export let server: PreviewServer;
let browser: Browser;
let address: string;

beforeAll(async () => {
  const root = fileURLToPath(new URL("../../../demo/web", import.meta.url));
  await build({ root, logLevel: "error", build: { outDir: join(folder, "site") } });
  // The page is served from a subfolder, where only relative paths work.
  [server, browser] = await Promise.all([
    preview({ root, logLevel: "error", build: { outDir: folder }, preview: { port: 0 } }),
    launchChromium(),
  ]);
  address = `${server.resolvedUrls.local[0]}site/`;
});

afterAll(async () => {
  await Promise.all([browser?.close(), server?.close()]);
  rmSync(folder, { recursive: true });
});

/**
 * Opens the page at a panel, since a stream plays only in sight. Reduced motion starts the streams paused. Every visit
 * must end with no error logged and no request elsewhere.
 */
export async function visit(panel: string, options: BrowserContextOptions = {}) {
  const context = await browser.newContext({ reducedMotion: "reduce", ...options });
  const faults: string[] = [];
  context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  context.on("weberror", (failure) => faults.push(failure.error().message));
  context.on("request", (request) => request.url().startsWith(address) || faults.push(request.url()));
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  return openTab(context, panel);
}

export async function openTab(context: BrowserContext, panel: string) {
  const page = await context.newPage();
  await page.goto(`${address}#${panel}`);
  await shows(page, "#model-summary", "rows learned");
  return page;
}

export async function shows(page: Page, selector: string, text: string | RegExp) {
  await expect.poll(() => page.textContent(selector), { timeout: 30_000, interval: 25 }).toMatch(text);
}

export function write(name: string, content: string | Uint8Array) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

export const figureIn = async (page: Page, selector: string) =>
  Number.parseFloat((await page.textContent(selector)).replaceAll(",", ""));
