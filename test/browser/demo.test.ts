import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import type { Browser, BrowserContextOptions, Page } from "playwright-core";
import { build, type PreviewServer, preview } from "vite";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { evaluate } from "../../src/evaluate/index.js";
import { Classifier } from "../../src/index.js";
import { formatNames, readRows } from "../../src/streams/read-rows.js";
import { launchChromium } from "./chromium.js";

const MARKUP = "<img src=x onerror=alert(1)>";
/** What `npx skewstream` does once the package is installed. */
const NPX = 'npx() { [ "$1" = skewstream ] && shift && "$NODE" "$CLI" "$@"; }';
const folder = mkdtempSync(join(tmpdir(), "skewstream-demo-"));
let server: PreviewServer;
let browser: Browser;
let address: string;

beforeAll(async () => {
  const root = fileURLToPath(new URL("../../demo/web", import.meta.url));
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

/** Every visit must end with no error logged and no request elsewhere. Reduced motion starts the race paused. */
async function visit(options: BrowserContextOptions = {}) {
  const context = await browser.newContext({ reducedMotion: "reduce", ...options });
  const faults: string[] = [];
  context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  context.on("weberror", (failure) => faults.push(failure.error().message));
  context.on("request", (request) => request.url().startsWith(address) || faults.push(request.url()));
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  const page = await context.newPage();
  await page.goto(address);
  await shows(page, "#model-summary", "42 rows learned");
  return page;
}

async function shows(page: Page, selector: string, text: string | RegExp) {
  await expect.poll(() => page.textContent(selector), { timeout: 30_000, interval: 25 }).toMatch(text);
}

function write(name: string, content: string | Uint8Array) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

const figureIn = async (page: Page, selector: string) =>
  Number.parseFloat((await page.textContent(selector)).replaceAll(",", ""));

function orders(count: number) {
  return Array.from({ length: count }, (_, row) => ({
    outcome: row % 7 === 0 ? MARKUP : "paid",
    amount: ((row * 37) % 100) + (row % 7 === 0 ? 60 : 0),
    [MARKUP]: ["north", "far, south", "east"][row % 3],
  }));
}

const csvOf = (rows: object[]) =>
  [Object.keys(rows[0]), ...rows.map(Object.values)].map((cells) => JSON.stringify(cells).slice(1, -1)).join("\r\n");

async function expectCommandToAgree(page: Page) {
  const cli = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));
  const script = `${NPX}; ${await page.textContent("#file-command code")} --json`;
  const env = { ...process.env, NODE: process.execPath, CLI: cli };
  const { metrics } = JSON.parse(execFileSync("sh", ["-c", script], { cwd: folder, env, stdio: "pipe" }).toString());
  await shows(page, "#file-results", `Log loss${metrics.logLoss.toFixed(4)}`);
}

test("races, and shows the drifts that are caused and detected", async () => {
  const page = await visit({ reducedMotion: "no-preference" });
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

test("scores a message as it is typed, learns a correction, and keeps the model", async () => {
  const page = await visit();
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
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#model-download")]);
  const saved = readFileSync(await download.path());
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
  const page = await visit();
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

test("evaluates a file as Node does, by the column picked, and shows its text as text", async () => {
  const page = await visit();
  const path = write("orders.csv.gz", gzipSync(csvOf(orders(6_000))));
  await page.setInputFiles("#file-input", path);
  await shows(page, "#file-status", `label column "${MARKUP}"; 6,000 rows`);
  expect(await page.locator("#file-label option").allTextContents()).toEqual([
    "Automatic",
    "outcome",
    "amount",
    MARKUP,
  ]);
  await page.getByLabel("Label column").selectOption("outcome");
  await shows(page, "#file-status", `positive class "${MARKUP}"`);
  const [{ metrics }] = await evaluate(await readRows(path, { label: "outcome" }), [new Classifier()]);
  await shows(page, "#file-results", `Kappa${metrics.kappa.toFixed(4)}`);
  await shows(page, "#file-results", `Log loss${metrics.logLoss.toFixed(4)}`);
  expect(await page.locator("main img").count()).toBe(0);

  const lines = orders(40).map((row) => JSON.stringify(row));
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "short.jsonl"));
    return transfer;
  }, lines.join("\n"));
  await page.dispatchEvent("#file-drop", "drop", { dataTransfer });
  await shows(page, "#file-status", /short\.jsonl.*40 rows, 36 scored.*chunks of 4/);

  for (const [name, content, message] of [
    ["ragged.csv", "a,label\n1,x\n2\n", 'ragged.csv, line 3, column "label": found 1 cell'],
    ["markup.jsonl", `"${MARKUP}"`, MARKUP],
    ["latin.csv", Buffer.from("a,label\n\xe9,x\n", "latin1"), "not UTF-8"],
    ["plain.csv.gz", "a,label\n", "not gzip data"],
    ["rows.dat", "a,label\n", "choose one under Format"],
    ["header.csv", "a,label\n", "there are no rows"],
  ] as const) {
    await page.setInputFiles("#file-input", write(name, content));
    await shows(page, "#file .error", message);
    expect(await page.locator("main img, #file table").count()).toBe(0);
  }
});

test("gets past a file's errors with its controls, and shows a command that gives the same scores", async () => {
  const page = await visit();
  const nested = "user's $HOME";
  const broken = { indices: [0], values: ["none"] };
  const lines = orders(200).map(({ outcome, amount }, row) =>
    JSON.stringify({
      zip: row === 150 ? "N1" : 100 + (row % 7),
      amount,
      [nested]: broken,
      tags: broken,
      label: outcome,
    }),
  );
  await page.setInputFiles("#file-input", write("-my orders.log", lines.join("\n")));
  await shows(page, "#file .error", "choose one under Format");
  await page.getByLabel("Format").selectOption("jsonl");
  await shows(page, "#file .error", 'set Its kind to "left out"');
  expect(await page.inputValue("#file-column")).toBe(nested);
  await page.getByLabel("Its kind").press("End");
  await shows(page, "#file .error", 'column "tags"');
  expect(await page.inputValue("#file-column")).toBe(nested);
  await page.selectOption("#file-column", "tags");
  await page.getByLabel("Its kind").press("End");
  await shows(page, "#file .error", /column "zip".*declare its kind/);
  await page.selectOption("#file-column", "zip");
  await page.getByLabel("Its kind").press("c");
  await shows(page, "#file-status", /200 rows.*chunks of 20/);

  await expectCommandToAgree(page);

  await page.setInputFiles("#file-input", write("next.csv", csvOf(orders(40))));
  await shows(page, "#file-command", /npm install.*npx skewstream evaluate next\.csv --chunk 4 --learner auto$/);
});

test("reads Parquet and joined gzip files, with the command line's notes", async () => {
  const page = await visit();
  const offered = await page
    .locator("#file-format option")
    .evaluateAll((all) => all.map((one) => one.getAttribute("value")));
  expect(offered).toEqual(["", ...formatNames]);
  for (const codec of ["snappy", "zstd"]) {
    const bytes = readFileSync(new URL(`../streams/fixtures/payments-${codec}.parquet`, import.meta.url));
    await page.setInputFiles("#file-input", write(`${codec}.parquet`, bytes));
    await shows(page, "#file-status", `${codec}.parquet: label column "class"; 120 rows`);
  }
  await shows(page, "#file-warnings", "try --time at");
  await expectCommandToAgree(page);

  // Stored as it is, this note puts the mark that starts a gzip file inside one.
  const lines = (count: number) => "1,\x1f\x8b,a\n2,note,b\n".repeat(count / 2);
  const zip = (text: string, level = 6) => gzipSync(Buffer.from(text, "latin1"), { level });
  const parts = [zip(`x,note,label\n${lines(20_000)}`), zip(""), zip(lines(20), 0), zip(lines(40))];
  for (const [members, selector, text] of [
    [parts, "#file-status", "20,060 rows"],
    [parts.with(2, parts[2].subarray(0, -8)), "#file .error", "damaged"],
    [parts.with(3, parts[3].subarray(0, -1)), "#file .error", "damaged"],
  ] as const) {
    await page.setInputFiles("#file-input", write("joined.csv.gz", Buffer.concat(members)));
    await shows(page, "#file .error", "type the name under Encoding");
    await page.getByLabel("Encoding").fill("latin1");
    await page.keyboard.press("Enter");
    await shows(page, selector, text);
  }

  await page.setInputFiles("#file-input", write("both.csv", `x,label\nx,label\n${"1,a\n".repeat(20_000)}2\n`));
  await shows(page, "#file .error", "found 1 cell");
  await shows(page, "#file-warnings", "skipped a repeat of the header");
});

test("keeps the choices of columns when the way of reading changes, and lists them after an early stop", async () => {
  const page = await visit();
  const text = orders(60).map(({ outcome, amount }, row) => `${outcome};${amount},5;é${row % 3};${row % 2}`);
  const path = write("wide.csv", Buffer.from(`outcome;amount;shop;half\n${text.join("\n")}`, "utf16le"));
  await page.setInputFiles("#file-input", path);
  await shows(page, "#file .error", "--encoding");
  // In one turn of the page, so that the stop comes before any answer.
  await page.getByLabel("Encoding").evaluate((input: HTMLInputElement) => {
    input.value = "utf-16le";
    input.dispatchEvent(new Event("change"));
    document.getElementById("file-stop").click();
  });
  await shows(page, "#file-label", "outcome");
  expect(await page.textContent("#file-status")).toBe("Stopped.");

  await page.getByLabel("Label column").selectOption("outcome");
  await page.selectOption("#file-column", "shop");
  await page.getByLabel("Its kind").selectOption("ignore");
  await page.getByLabel("Format").selectOption("jsonl");
  await shows(page, "#file .error", "JSON");
  await page.getByLabel("Format").selectOption("csv");
  await page.getByLabel("Decimal mark").selectOption("comma");
  await shows(page, "#file-command", "--format csv --encoding utf-16le --decimal comma --label outcome --ignore shop");
  await expectCommandToAgree(page);

  await page.setInputFiles("#file-input", write("bare.csv", "one,a\ntwo,b\n".repeat(20)));
  await page.getByLabel("First row").selectOption("data");
  await shows(page, "#file-command", /bare\.csv --no-header --chunk \d+ --learner auto$/);
});

test("works by keyboard, with a name and a visible focus on each control", async () => {
  const page = await visit();
  const reached: string[] = [];
  while (reached.at(-1) !== "Run the benchmark" && reached.length < 40) {
    await page.keyboard.press("Tab");
    const { name, outline } = await page.evaluate(() => {
      const control = document.activeElement as HTMLInputElement;
      const label = control.labels?.[0] ?? control;
      const shown = control.type === "file" ? label : control;
      return { name: label.textContent.trim(), outline: getComputedStyle(shown).outlineStyle };
    });
    expect([name !== "", outline]).toEqual([true, "solid"]);
    if (name === "Rare share") await page.keyboard.press("ArrowRight");
    if (name === "This is spam") await page.keyboard.press("Enter");
    reached.push(name);
  }
  expect(reached).toHaveLength(
    await page.locator(":is(a, button, input, select, textarea):visible:not(:disabled)").count(),
  );
  await shows(page, "#race-share-value", "6%");
  await shows(page, "#message-status", "Learned as spam");
});

test("times the kernels, and fits a dark phone with every panel filled", async () => {
  const page = await visit({ viewport: { width: 320, height: 640 }, colorScheme: "dark" });
  await page.click("#race-drift");
  await shows(page, "#race-rows", "rows");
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

test("is served on loopback, under a strict policy", async () => {
  expect(server.httpServer.address()).toMatchObject({ address: "127.0.0.1" });
  const page = await visit();
  const policy = await page.getAttribute("meta[http-equiv=Content-Security-Policy]", "content");
  expect(policy).toMatch(/^default-src 'none'/);
  expect(policy).not.toMatch(/'unsafe-|\*|:/);
});
