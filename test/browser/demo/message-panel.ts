import { readFileSync } from "node:fs";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { Classifier } from "../../../src/index.js";
import { figureIn, MARKUP, openTab, shows, visit, write } from "./site.js";

async function teach(page: Page, text: string, label: string) {
  await page.fill("#message-text", text);
  await page.click(`text=This is ${label}`);
  await shows(page, "#message-status", `as ${label}`);
}

async function download(page: Page) {
  const [file] = await Promise.all([page.waitForEvent("download"), page.click("#model-download")]);
  return readFileSync(await file.path());
}

/** Stores bytes as the released page does, and opens the page on them. */
async function reopenWith(page: Page, bytes: Uint8Array) {
  await page.evaluate(
    (list) =>
      new Promise((resolve) => {
        const opening = indexedDB.open("skewstream-demo", 1);
        opening.onsuccess = () => {
          const transaction = opening.result.transaction("models", "readwrite");
          transaction.objectStore("models").put(new Uint8Array(list), "messages");
          transaction.oncomplete = () => resolve(undefined);
        };
      }),
    [...bytes],
  );
  await page.reload();
}

function trained(learner: "auto" | "linear" | "boost" | "cfim", rows: number) {
  const model = new Classifier({ learner });
  for (let row = 0; row < rows; row++) {
    if (row % 3 === 0) model.learn(`win a prize now v${row % 11}`, "spam");
    else model.learn(`see you at lunch w${row % 17}`, "ham");
  }
  return write(`${learner}-${rows}.model`, model.save());
}

test("scores a message as it is typed, learns a correction, and keeps the model", async () => {
  const page = await visit("messages");
  page.on("dialog", (dialog) => dialog.accept());
  await page.fill("#message-text", "");
  await shows(page, "#message-words", /^$/);
  await page.locator("#message-text").pressSequentially("claim free prize");
  await shows(page, "#message-words", /prize \+/);
  const before = await figureIn(page, "#message-score");
  expect(before).toBeGreaterThan(50);
  await shows(page, "#message-verdict", "predicted: spam");
  await page.click("text=This is ham");
  await shows(page, "#message-status", "Learned as ham");
  const after = await figureIn(page, "#message-score");
  expect(after).toBeLessThan(before - 5);

  await page.reload();
  await shows(page, "#model-summary", "43 rows learned");
  const saved = await download(page);
  expect(100 * Classifier.load(saved).predict("claim free prize").probabilities.spam).toBeCloseTo(after, 0);
  await page.click("#model-reset");
  await shows(page, "#model-summary", "42 rows learned");
  await page.setInputFiles("#model-load", write("saved.model", saved));
  await shows(page, "#model-summary", "43 rows learned");

  const numbers = new Classifier();
  numbers.learnMany([[1], [2]], ["a", "b"]);
  for (const [bytes, cause] of [
    ["a letter", "not a Skewstream model"],
    [saved.subarray(0, 200), "truncated"],
    [numbers.save(), "no text field"],
  ] as const) {
    await page.setInputFiles("#model-load", write("bad.model", bytes));
    await shows(page, "#messages .error", cause);
  }
  await page.click("text=This is spam");
  await shows(page, "#model-summary", "44 rows learned");
});

test("scores with a predict-only model, whose class names stay text", async () => {
  const page = await visit("messages");
  const model = new Classifier({ learner: "linear" });
  model.learnMany([{ body: "win a prize" }, { body: "see you" }, { body: "at lunch" }], [MARKUP, "fine", "fine"]);
  await page.setInputFiles("#model-load", write("small.model", model.save({ predictOnly: true })));
  await shows(page, "#model-summary", "predict-only");
  expect(await page.textContent("#message-class")).toBe(MARKUP);
  const { probabilities } = model.predict({ body: await page.inputValue("#message-text") });
  expect(await figureIn(page, "#message-score")).toBeCloseTo(100 * probabilities[MARKUP], 0);
  expect(await page.locator("#message-teach button:disabled").count()).toBe(2);
  expect(await page.locator("main img").count()).toBe(0);
});

test("two tabs keep each other's corrections, in turn or at once, and whether or not they hear of them", async () => {
  const first = await visit("messages");
  // As a frozen tab would, the second misses what the first announces.
  await first
    .context()
    .addInitScript(() => Object.defineProperty(BroadcastChannel.prototype, "onmessage", { set() {} }));
  const second = await openTab(first.context(), "messages");
  await teach(first, "zebra", "spam");
  await teach(second, "quokka", "spam");
  await shows(first, "#model-summary", "44 rows learned");
  const clickThrice = (button: HTMLElement) => [1, 2, 3].map(() => button.click());
  await Promise.all([first, second].map((tab) => tab.locator("text=This is spam").evaluate(clickThrice)));
  await shows(first, "#model-summary", "50 rows learned");
  const model = Classifier.load(await download(second));
  expect(model.status().learned).toBe(50);
  for (const word of ["zebra", "quokka"]) expect(model.predict(word).label).toBe("spam");

  first.on("dialog", (dialog) => dialog.accept());
  await first.setInputFiles("#model-load", write("fixed.model", model.save({ predictOnly: true })));
  await shows(first, "#model-summary", "predict-only");
  await second.click("text=This is ham");
  await shows(second, "#message-status", "Not learned: another tab");
});

test("Reset and Load ask before they replace a taught model, and can be undone after a reload", async () => {
  const page = await visit("messages");
  await teach(page, "zebra", "spam");
  const other = trained("linear", 12);
  const reset = () => page.click("#model-reset");
  const load = () => page.setInputFiles("#model-load", other);
  const answer = async (action: () => Promise<void>, reply: "accept" | "dismiss") => {
    const asked = page.waitForEvent("dialog").then(async (dialog) => {
      await dialog[reply]();
      return dialog.message();
    });
    expect((await Promise.all([asked, action()]))[0]).toContain("43 rows learned");
  };
  await answer(reset, "dismiss");
  await answer(load, "dismiss");
  expect(Classifier.load(await download(page)).status().learned).toBe(43);

  await answer(reset, "accept");
  await shows(page, "#model-summary", "42 rows learned");
  // With nothing to lose, these ask nothing, and leave the taught model to Undo.
  await reset();
  await load();
  await shows(page, "#model-summary", "12 rows learned");
  await page.reload();
  for (const rows of [43, 12]) {
    await page.click("#model-restore");
    await shows(page, "#model-summary", `${rows} rows learned`);
  }
});

test("a correction counts at once in a loaded model, or the page says when it will", async () => {
  const page = await visit("messages");
  page.on("dialog", (dialog) => dialog.accept());
  for (const [learner, rows] of [
    ["linear", 300],
    ["auto", 300],
    ["cfim", 300],
    ["boost", 600],
  ] as const) {
    await page.setInputFiles("#model-load", trained(learner, rows));
    await shows(page, "#model-summary", `${learner}, ${rows} rows`);
    await teach(page, "win a cruise prize", "ham");
    const [from, to] = (await page.textContent("#message-status")).match(/[\d.]+(?=%)/g).map(Number);
    expect(to).toBeLessThan(from - 10);
    // Flushing the kept model at each correction would make some learners call everything spam.
    await teach(page, "win a cruise prize", "ham");
    expect(Classifier.load(await download(page)).predict("see you at lunch").probabilities.spam).toBeLessThan(0.1);
  }
  await page.setInputFiles("#model-load", trained("cfim", 600));
  await shows(page, "#model-summary", "cfim, 600 rows");
  await teach(page, "win a cruise prize", "ham");
  await shows(page, "#message-status", "counts after 399 more messages");
});

test("the warning about storage stays until storage works, which then takes every correction", async () => {
  const page = await visit("messages");
  const setFull = (isFull: boolean) =>
    Promise.all(
      page.workers().map((worker) =>
        worker.evaluate((full) => {
          const refuse = () => {
            throw new DOMException("The disk is full.", "QuotaExceededError");
          };
          globalThis.put ??= IDBObjectStore.prototype.put;
          IDBObjectStore.prototype.put = full ? refuse : globalThis.put;
        }, isFull),
      ),
    );
  await setFull(true);
  await teach(page, "zebra", "spam");
  await page.fill("#message-text", "lunch");
  await shows(page, "#message-words", "lunch");
  expect(Classifier.load(await download(page)).status().learned).toBe(43);
  expect(await page.textContent("#messages")).toMatch(/download it to keep it: The disk is full/);
  expect(await page.textContent("#model-summary")).not.toContain("kept in this browser");

  await setFull(false);
  await teach(page, "quokka", "spam");
  expect(await page.textContent("#model-warning")).toBe("");
  await page.reload();
  await shows(page, "#model-summary", "44 rows learned");
});

test("opens a filter that the released page stored, and sets aside one that it cannot read", async () => {
  const page = await visit("messages");
  // The release's page stored this after one "This is spam" on its opening message, and then showed 98.7%.
  const released = readFileSync(new URL("fixtures/stored-filter.v1.skew", import.meta.url));
  await reopenWith(page, released);
  await shows(page, "#model-summary", "43 rows learned");
  expect(await page.textContent("#message-score")).toBe("98.7%");
  await teach(page, "zebra", "spam");
  await shows(page, "#model-summary", "44 rows learned");

  await reopenWith(page, released.subarray(0, 200));
  await teach(page, "zebra", "spam");
  await shows(page, "#model-warning", /could not be read.*truncated/);
  await page.click("#model-restore");
  await shows(page, "#messages .error", /previous model cannot be read.*truncated/);
});

test("a long word stays on one line inside its chip, beside its figure", async () => {
  const page = await visit("messages", { viewport: { width: 320, height: 640 } });
  await teach(page, `prize ${"w".repeat(300)}`, "spam");
  const chip = page.locator("#message-words li", { hasText: "www" });
  const [list, long, short, word, figure] = await Promise.all(
    [
      page.locator("#message-words"),
      chip,
      page.locator("#message-words li", { hasText: "prize" }),
      chip.locator("bdi"),
      chip.locator("small"),
    ].map((part) => part.boundingBox()),
  );
  expect(long.height).toBe(short.height);
  const edges = [word, figure, long, list].map(({ x, width }) => x + width);
  expect(edges).toEqual(edges.toSorted((a, b) => a - b));
});
