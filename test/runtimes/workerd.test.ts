import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { Classifier } from "../../src/index.js";
import { openGuide } from "../guides/guide.js";
import { installJob } from "./job.js";
import { bundleWorker, startWorker } from "./workerd.js";

/** From 2026-08-04, a Worker has Node's APIs unless it turns them off. */
const CURRENT = { date: "2026-12-17", flags: ["no_nodejs_compat", "no_nodejs_compat_v2"], registry: "function" };
const OLD = { date: "2022-01-31", flags: [], registry: "undefined" };

const { folder, write, job, inNode } = await installJob();
const saved = Buffer.from(job.core.saves.auto, "base64");
write("start.bin", saved);

const bundle = (main, variables?) =>
  bundleWorker(folder, [main, "--name", "test", "--compatibility-date", OLD.date], variables);

async function open(files, { date, flags }) {
  const url = await startWorker(files, date, flags);
  return async (path) => (await fetch(url + path)).json();
}

const files = await bundle("cloudflare.js");

describe.each([CURRENT, OLD])("with the compatibility date $date", (compatibility) => {
  test("every entry gives Node's results, without Node's APIs", async () => {
    const get = await open(files, compatibility);
    expect(await get("/globals")).toEqual({ process: "undefined", FinalizationRegistry: compatibility.registry });
    expect(await get("/work")).toEqual(inNode);
    expect(await get("/require"), "whether require gives the class that import does").toBe(true);
  });

  test("a model that is loaded and taught at start-up goes on from request to request", async () => {
    const get = await open(files, compatibility);
    const { rows, labels } = job.core.stream;
    using model = Classifier.load(saved);
    model.learnMany(rows, labels);
    await get("/learn");
    expect(await get("/predict")).toEqual(model.predictMany(rows));
    expect(await get("/dispose")).toBeNull();
  });
});

test("a bundle that ignores the export condition gives an error that names it", async () => {
  write(
    "ignored.js",
    `import { Classifier } from "skewstream";
    import { EventClassifier } from "skewstream/events";
    const attempt = (use) => { try { use(); } catch (error) { return error.message; } };
    const learn = () => new Classifier().learn("Lunch?", "ham");
    const score = () => new EventClassifier({ time: "at", entities: ["card"] }).score({ at: 1.7e9, card: 1 });
    // Newer dates allow compiling at start-up, which leaves only the history's module to be refused.
    attempt(learn);
    export default { fetch: () => Response.json({ core: attempt(learn), events: attempt(score) }) };`,
  );
  const files = await bundle("ignored.js", { WRANGLER_BUILD_CONDITIONS: "browser" });
  const advice = expect.stringContaining("bundle with Wrangler, or with the 'workerd' export condition");
  expect(await (await open(files, OLD))("/")).toEqual({ core: advice, events: advice });
  expect(await (await open(files, CURRENT))("/")).toEqual({ events: advice });
});

test("the guide's Worker runs as written", async () => {
  const { cwd, take, takeAll, node } = openGuide("docs/guides/run-in-a-page.md");
  const scripts = takeAll("js");
  // test/browser/page-guide.test.ts runs these, and the scripts between the first and the last.
  for (const language of ["html", "http"]) take(language);

  mkdirSync(join(cwd, "public"));
  node(scripts[0]);
  writeFileSync(join(cwd, "cloudflare.js"), scripts.at(-1));
  const flags = take("sh").replace("npx wrangler deploy", "").trim().split(" ");
  const url = await startWorker(await bundleWorker(cwd, flags), flags.at(-1));
  const response = await fetch(url, { method: "POST", body: "A prize for you" });
  expect(await response.json()).toMatchObject({ label: "spam" });
});
