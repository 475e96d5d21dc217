import { cpSync, rmSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { Command } from "commander";
import { build } from "esbuild";
import type { Page } from "playwright-core";
import type * as Core from "../src/index.js";
import { launchChromium } from "../test/browser/chromium.js";
import { serveStaticSite } from "../test/browser/static-site.js";
import { compareWithOnnx, RARE } from "./browser/against-onnx.js";
import { ONNX_RUNTIME } from "./browser/onnx-peer.js";
import { callTimer, freshPages, ROUND_MILLISECONDS, SITE, WARM_UP_MILLISECONDS } from "./browser/pages.js";
import type * as Rates from "./browser/rates.js";
import type { StartUp } from "./browser/start-up.js";
import { PACKAGE } from "./bundling/package.js";
import { synthesise } from "./learners/synthetic.js";
import { printTable, whole } from "./markdown.js";
import { median } from "./median.js";

const TIMERS = ["rates", "start-up", "onnx-timers"];
const STREAMS = ["table", "text"];
const LEARNED_ROWS = 10_000;
const BATCH_ROWS = 1_000;

const command = new Command("bench:browser")
  .description("Times prediction and start-up in Chromium, against Node and against onnxruntime-web.")
  .option("--rounds <n>", "timings behind each median", Number, 9);
const { rounds } = command.parse().opts<{ rounds: number }>();
if (!Number.isInteger(rounds) || rounds < 1) command.error("error: --rounds takes a whole number from 1");

const builtFile = (path: string): string => pathToFileURL(`${SITE}/${path}`).href;

/** Both engines run the same files: the package as it is published, and the timing loops. */
async function buildSite(): Promise<void> {
  rmSync(SITE, { recursive: true, force: true });
  cpSync(PACKAGE, `${SITE}/package`, { recursive: true });
  await build({ entryPoints: TIMERS.map((name) => `bench/browser/${name}.ts`), outdir: `${SITE}/timers` });
  writeFileSync(`${SITE}/index.html`, '<!doctype html><link rel="icon" href="data:,"><title>Benchmark</title>');
}

await buildSite();
const { Classifier }: typeof Core = await import(builtFile("package/index.js"));
const inNode: typeof Rates = await import(builtFile("timers/rates.js"));
const site = await serveStaticSite(SITE);
const browser = await launchChromium();
const inFreshPage = freshPages(browser, site.url);

/** The engines take turns, so that other load on the machine falls on both. */
async function compareRates(page: Page, batched: boolean): Promise<string[]> {
  const timeBoth = async (milliseconds: number) => ({
    node: inNode.timePrediction(batched, milliseconds),
    chromium: await callTimer<number>(page, "rates", "timePrediction", batched, milliseconds),
  });
  await timeBoth(WARM_UP_MILLISECONDS);
  const pairs = [];
  for (let round = 0; round < rounds; round++) pairs.push(await timeBoth(ROUND_MILLISECONDS));
  return [
    whole(median(pairs.map(({ node }) => node))),
    whole(median(pairs.map(({ chromium }) => chromium))),
    `${whole(100 * median(pairs.map(({ node, chromium }) => chromium / node)))}%`,
  ];
}

const rateLines: string[][] = [];
const startLines: string[][] = [];
const peerLines: string[][] = [];
try {
  for (const stream of STREAMS) {
    const { rows, labels } = synthesise(stream, LEARNED_ROWS + BATCH_ROWS);
    const model = new Classifier();
    const learned = { rows: rows.slice(0, LEARNED_ROWS), labels: labels.slice(0, LEARNED_ROWS) };
    const unseen = { rows: rows.slice(LEARNED_ROWS), labels: labels.slice(LEARNED_ROWS) };
    model.learnMany(learned.rows, learned.labels);
    const saved = model.save({ predictOnly: true });
    const job = { core: "/package/index.js", saved, rows: JSON.stringify(unseen.rows) };

    if (stream === "table") {
      const ourScores = model.predictMany(unseen.rows).map(({ probabilities }) => probabilities[RARE]);
      peerLines.push(...(await compareWithOnnx({ learned, unseen, ours: job, ourScores }, inFreshPage, rounds)));
    }

    await inNode.prepare({ ...job, core: builtFile("package/index.js") });
    await inFreshPage(async (page) => {
      await callTimer(page, "rates", "prepare", job);
      rateLines.push([stream, "one row", ...(await compareRates(page, false))]);
      rateLines.push([stream, `${whole(BATCH_ROWS)} rows`, ...(await compareRates(page, true))]);
    });

    for (const [kind, bytes] of Object.entries({ "predict-only": saved, full: model.save() })) {
      const starts: StartUp[] = [];
      const first = { ...job, saved: bytes, rows: JSON.stringify([rows[LEARNED_ROWS]]) };
      for (let round = 0; round < rounds; round++) {
        starts.push(await inFreshPage((page) => callTimer(page, "start-up", "timeStartUp", first)));
      }
      const steps = (["import", "load", "predict", "total"] as const).map((step) =>
        median(starts.map((start) => start[step])).toFixed(1),
      );
      startLines.push([stream, kind, whole(bytes.length / 1000), ...steps]);
    }
  }
} finally {
  await browser.close();
  await site.close();
}

console.log(`Node ${process.versions.node} and Chromium ${browser.version()}; medians of ${rounds}.
The model is \`auto\` after ${whole(LEARNED_ROWS)} seeded synthetic rows. Start-up includes fetching the core over loopback.`);
printTable(["stream", "a call", "Node (rows/s)", "Chromium (rows/s)", "Chromium / Node"], rateLines);
printTable(["stream", "model", "kB", "import (ms)", "load (ms)", "predict (ms)", "total (ms)"], startLines);
printTable(["measure", "unit", "ours", "onnxruntime-web", "theirs over ours"], peerLines);
console.log(`
- The peer is \`${ONNX_RUNTIME}\` in its smallest build, WASM alone, on one thread. Its model is CatBoost's 100 trees of
  depth 6, fitted on the same rows of the table, with more weight on the recent ones. Ours is the predict-only save.
- Start-up runs from the import to the first prediction in a fresh page. The runtime comes over loopback, uncompressed,
  and the model's bytes are at hand. The runtime's bytes are those of every file that the page fetches for it.
- One row is our \`predict\` on a record, against an awaited \`run\` on a ready tensor, in wall time.
- Average precision is over the next ${whole(BATCH_ROWS)} rows, which neither model has learned.`);
