import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { evaluate } from "../../../src/evaluate/index.js";
import { Classifier } from "../../../src/index.js";
import { formatNames, readRows } from "../../../src/streams/read-rows.js";
import { folder, MARKUP, shows, visit, write } from "./site.js";

/** What `npx skewstream` does once the package is installed. */
const NPX = 'npx() { [ "$1" = skewstream ] && shift && "$NODE" "$CLI" "$@"; }';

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
  const cli = fileURLToPath(new URL("../../../dist/cli.js", import.meta.url));
  const script = `${NPX}; ${await page.textContent("#file-command code")} --json`;
  const env = { ...process.env, NODE: process.execPath, CLI: cli };
  const { metrics } = JSON.parse(execFileSync("sh", ["-c", script], { cwd: folder, env, stdio: "pipe" }).toString());
  await shows(page, "#file-results", `Log loss${metrics.logLoss.toFixed(4)}`);
}

test("evaluates a file as Node does, by the column picked, and shows its text as text", async () => {
  const page = await visit("file");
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
  const page = await visit("file");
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
  const page = await visit("file");
  const offered = await page
    .locator("#file-format option")
    .evaluateAll((all) => all.map((one) => one.getAttribute("value")));
  expect(offered).toEqual(["", ...formatNames]);
  for (const codec of ["snappy", "zstd"]) {
    const bytes = readFileSync(new URL(`../../streams/fixtures/payments-${codec}.parquet`, import.meta.url));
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
    [[zip(`x,note,label\n${lines(40)}`), parts[1], Buffer.alloc(512)], "#file-status", "40 rows"],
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
  const page = await visit("file");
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
