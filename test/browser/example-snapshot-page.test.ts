import { createServer } from "vite";
import { afterAll, expect, test } from "vitest";
import { newDirectory, startServer } from "../server/running.js";
import { launchChromium } from "./chromium.js";

const MODEL = "/v1/models/comments";
const OWNER = { authorization: "Bearer owner" };
const REFRESH_MS = 30_000;
const TIMEOUT_MS = 10_000;

const site = await createServer({
  root: "examples/snapshot-page",
  cacheDir: newDirectory(),
  logLevel: "error",
  server: { host: "127.0.0.1", port: 0, watch: null, ws: false },
});
await site.listen();
const browser = await launchChromium();

afterAll(() => Promise.all([browser.close(), site.close()]));

/** A server with a small model, and the page pointed at it. */
async function open(env = {}) {
  const [address] = site.resolvedUrls.local;
  const server = await startServer({ flags: ["--cors", new URL(address).origin], env });
  const learn = (texts, labels) => server.request("POST", `${MODEL}/learn`, { rows: texts, labels }, OWNER);
  await server.request("PUT", MODEL, { positive: "spam" }, OWNER);
  await learn(["Win a prize now", "Lunch on Friday?", "Claim a prize", "Friday works"], ["spam", "ham", "spam", "ham"]);

  const page = await browser.newPage();
  await page.clock.install();
  await page.goto(address);
  await page.getByLabel("Model").fill(server.url + MODEL);
  const load = () => page.getByRole("button", { name: "Load" }).click();
  const says = (text) => page.locator("#status", { hasText: text }).waitFor();
  const classify = async (text) => {
    await page.getByLabel("Message").fill(text);
    return page.locator("output").textContent();
  };
  return { server, page, learn, load, says, classify };
}

test("classifies as the server does, follows its model by ETag, and goes on without it", async () => {
  const { server, page, learn, load, says, classify } = await open();
  await load();
  await says("Loaded a model of 4 rows");
  const { body } = await server.request("POST", `${MODEL}/predict`, { rows: [{ text: "Claim your prize" }] });
  const { spam } = body.predictions[0].probabilities;
  expect(await classify("Claim your prize")).toBe(`spam (probability ${spam.toFixed(3)})`);
  expect(await classify("Friday lunch")).toMatch(/^ham/);

  await page.clock.fastForward(REFRESH_MS);
  await says("up to date");

  await learn(["Friday lunch", "Friday lunch deal", "Free Friday lunch"], ["spam", "spam", "spam"]);
  await page.clock.fastForward(REFRESH_MS);
  await says("Loaded a model of 7 rows");
  expect(await page.locator("output").textContent()).toMatch(/^spam/);

  await server.stop();
  await page.clock.fastForward(REFRESH_MS);
  await says("Could not get the model");
  expect(await classify("Win a prize")).toMatch(/^spam/);
});

test("gives up on a server that hangs, says which model still answers, and recovers", async () => {
  const { server, page, load, says } = await open();
  const status = () => page.locator("#status").textContent();
  const oldModel = `Answers still come from the model loaded from ${server.url}${MODEL} at`;
  await load();
  await says("Loaded a model of 4 rows");

  await page.route("**/snapshot?*", () => {});
  await Promise.all([page.waitForRequest("**/snapshot?*"), page.clock.fastForward(REFRESH_MS)]);
  await page.clock.fastForward(TIMEOUT_MS);
  await says("no answer in 10 seconds");
  expect(await status()).toContain(oldModel);

  await load();
  await says("Loading");
  await page.unrouteAll();
  await load();
  await says("up to date");
});

test("after a failed load of another model, says that the old one answers", async () => {
  const { server, page, load, says, classify } = await open();
  await load();
  await says("Loaded a model of 4 rows");
  await page.getByLabel("Model").fill(`${server.url}/v1/models/absent`);
  await load();
  await says("Could not get the model");
  expect(await page.locator("#status").textContent()).toContain(
    `still come from the model loaded from ${server.url}${MODEL} at`,
  );
  expect(await classify("Win a prize")).toMatch(/^spam/);
});

test("reports a missing token, and loads with the predict token", async () => {
  const { page, load, says, classify } = await open({ SKEWSTREAM_TOKEN: "owner", SKEWSTREAM_PREDICT_TOKEN: "reader" });
  await load();
  await says(/Could not get the model: .*token/i);
  expect(await classify("Win a prize")).toBe("");

  await page.getByLabel("Predict token").fill("reader");
  await load();
  await says("Loaded a model of 4 rows");
  expect(await classify("Win a prize")).toMatch(/^spam/);
});
