import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { build, createServer } from "vite";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { synthesise } from "../../bench/learners/synthetic.js";
import { EventClassifier } from "../../src/events/index.js";
import { Classifier } from "../../src/index.js";
import { LEARNERS } from "../../src/learners/registry.js";
import { encodeBinary } from "../../src/wasm/binary-text.js";
import { launchChromium } from "./chromium.js";
import { createCoreProject } from "./core-project.js";
import { carryOn, carryOnEvents } from "./core-site/models.js";
import { serveStaticSite } from "./static-site.js";

const MAX_GZIPPED_BYTES = 65_000;
const WORKS = { name: "Classifier", label: "spam", explained: true, rocAuc: 1 };

let root: string;
let browser: Awaited<ReturnType<typeof launchChromium>>;

beforeAll(async () => {
  root = createCoreProject();
  browser = await launchChromium();
});

afterAll(async () => {
  await browser?.close();
  rmSync(root, { recursive: true });
});

async function serve(folder: string, policy?: string) {
  const site = await serveStaticSite(folder, policy ? { "content-security-policy": policy } : {});
  onTestFinished(() => site.close());
  return site.url;
}

/** `complaints` gathers uncaught errors and console errors, which include violations of a policy. */
async function open(url: string) {
  const page = await browser.newPage();
  onTestFinished(() => page.close());
  const complaints: string[] = [];
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
  await page.addInitScript(() =>
    addEventListener("securitypolicyviolation", (event) => console.error(`violation: ${event.blockedURI}`)),
  );
  await page.goto(url);
  return { page, complaints };
}

async function outcomesAt(url: string) {
  const { page, complaints } = await open(url);
  // Not `waitForFunction`, whose polling needs eval.
  await expect.poll(() => page.evaluate(() => window.outcomes), { timeout: 40_000 }).toBeDefined();
  return { ...(await page.evaluate(() => window.outcomes)), complaints };
}

describe("the core and evaluate entries run in a page and in a worker", () => {
  const expected = { page: WORKS, worker: WORKS, complaints: [] };

  test("from a plain module script, under a policy with 'wasm-unsafe-eval'", async () => {
    const url = await serve(root, "script-src 'self' 'wasm-unsafe-eval'");
    expect(await outcomesAt(`${url}/plain.html`)).toEqual(expected);
  });

  test("through Vite's dev server", async () => {
    const server = await createServer({ root, logLevel: "error", server: { host: "127.0.0.1", port: 0 } });
    onTestFinished(() => server.close());
    await server.listen();
    expect(await outcomesAt(server.resolvedUrls.local[0])).toEqual(expected);
    const { optimized } = server.environments.client.depsOptimizer.metadata;
    expect(Object.keys(optimized).sort()).toEqual(["skewstream", "skewstream/evaluate"]);
  });

  test("through Vite's production build", async () => {
    await build({ root, logLevel: "error" });
    expect(await outcomesAt(await serve(join(root, "dist")))).toEqual(expected);
  });
});

test("a policy without 'wasm-unsafe-eval' gives an error that names it, and leaves the model open", async () => {
  const refused = { error: expect.stringContaining("add 'wasm-unsafe-eval' to script-src"), learned: 0 };
  const url = await serve(root, "script-src 'self'");
  expect(await outcomesAt(`${url}/plain.html`)).toMatchObject({ page: refused, worker: refused });
});

test("the core entry, with all that it loads, fits its budget", async () => {
  const { page } = await open(`${await serve(root)}/models.html`);
  const loaded = await page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
  const files = loaded.map((url) => new URL(url).pathname).filter((path) => path.includes("/skewstream/"));
  const sources = files.map((path) => readFileSync(join(root, path)));
  const [magic] = encodeBinary(Buffer.from("0061736d", "hex"));
  expect(sources.join(), "the WASM's magic number").toContain(magic);
  expect(sources.reduce((total, source) => total + gzipSync(source).length, 0)).toBeLessThan(MAX_GZIPPED_BYTES);
});

describe("Node and Chromium agree to the bit", () => {
  const [table, text] = [synthesise("table", 750), synthesise("text", 750)];
  const rows = table.rows.map((row, index) => ({ ...row, body: text.rows[index].slice(0, 100) }));
  const part = (from: number) =>
    JSON.stringify({ rows: rows.slice(from, from + 250), labels: table.labels.slice(from, from + 250) });

  test.each(LEARNERS.map(({ name }) => name))("%s", async (learner) => {
    const { page } = await open(`${await serve(root)}/models.html`);
    const onBoth = async (job) => {
      const node = carryOn(Classifier, job);
      const chromium = await page.evaluate((job) => window.carryOn(window.Classifier, job), job);
      expect(JSON.parse(chromium.predictions)).toEqual(JSON.parse(node.predictions));
      expect(Buffer.compare(chromium.bytes, node.bytes), "the order of the two saves").toBe(0);
      return { node: node.bytes, chromium: chromium.bytes };
    };
    const first = await onBoth({ options: { learner, chunkSize: 100 }, stream: part(0) });
    const second = await onBoth({ saved: first.node, stream: part(250) });
    await onBoth({ saved: second.chromium, stream: part(500) });
  });

  test("a model of events, under a policy with 'wasm-unsafe-eval'", async () => {
    const { page, complaints } = await open(`${await serve(root, "script-src 'self' 'wasm-unsafe-eval'")}/events.html`);
    const options = { time: "at", entities: ["card", "shop"], chunkSize: 100 };
    let saved: Uint8Array | undefined;
    for (const from of [0, 250, 500]) {
      const ids = Array.from({ length: 250 }, (_, row) => from + row);
      const events = ids.map((id) => ({ ...rows[id], at: 1.7e9 + 600 * id, card: id % 41, shop: `s${id % 7}` }));
      const job = {
        saved,
        options,
        stream: JSON.stringify({ events, ids, labels: table.labels.slice(from, from + 200) }),
      };
      const node = carryOnEvents(EventClassifier, job);
      const chromium = await page.evaluate((job) => window.carryOn(job), job);
      expect(JSON.parse(chromium.predictions)).toEqual(JSON.parse(node.predictions));
      expect(Buffer.compare(chromium.bytes, node.bytes), "the order of the two saves").toBe(0);
      saved = chromium.bytes;
    }
    expect(complaints).toEqual([]);
  });
});

test("500 models that have learned live in one page", async () => {
  const { page, complaints } = await open(`${await serve(root)}/models.html`);
  const answers = await page.evaluate(() => {
    const models = Array.from({ length: 500 }, (_, owner) => {
      const labels = Array.from({ length: 100 }, (_, row) => (row % 5 === 0 ? `rare${owner}` : "common"));
      const model = new window.Classifier({ learner: "auto", chunkSize: 50 });
      model.learnMany(
        labels.map((label, row) => ({ text: `about ${label}`, size: row % 7 })),
        labels,
      );
      return model;
    });
    return models.map((model, owner) => [model.status().chunks, model.predict({ text: `about rare${owner}` }).label]);
  });
  expect(answers).toEqual(Array.from({ length: 500 }, (_, owner) => [2, `rare${owner}`]));
  expect(complaints).toEqual([]);
});
