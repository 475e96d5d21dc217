import { setTimeout } from "node:timers/promises";
import type { Browser, Page } from "playwright-core";

export const SITE = "build/browser";
export const WARM_UP_MILLISECONDS = 1_000;
export const ROUND_MILLISECONDS = 300;
const SETTLE_MILLISECONDS = 1_000;

export type InFreshPage = <T>(work: (page: Page) => Promise<T>) => Promise<T>;

/** Each page has a context of its own, so no cache carries over. */
export function freshPages(browser: Browser, url: string): InFreshPage {
  return async (work) => {
    const page = await browser.newPage();
    await page.goto(url);
    // A new context starts processes of its own, which would compete with the work for the cores.
    await setTimeout(SETTLE_MILLISECONDS);
    const result = await work(page);
    await page.close();
    return result;
  };
}

export function callTimer<T>(page: Page, file: string, name: string, ...values: unknown[]): Promise<T> {
  const call = { url: `/timers/${file}.js`, name, values };
  return page.evaluate(async ({ url, name, values }) => (await import(url))[name](...values), call);
}
