import { readFileSync } from "node:fs";
import { afterEach, describe, expect, test } from "vitest";
import { Classifier } from "../../../src/index.js";
import { DEFAULT_FEEDBACK, OPTION_LIMITS, SERVER_LIMITS } from "../../../src/server/limits.js";
import { startServer } from "../running.js";
import { FRAUD, HONEST, OPTIONS, payments, trainedLocally, trainedModel } from "./payments.js";
import { rawRequest } from "./raw-request.js";

const server = await startServer({ flags: ["--max-models", "3", "--max-body", "30000"] });
const { request } = server;
/** The saves of format 1 are larger than the other's limit. */
const roomy = await startServer();
const names = async () => (await request("GET", "/v1/models")).body.models;

afterEach(async () => {
  for (const name of await names()) await request("DELETE", `/v1/models/${name}`);
});

describe("models", () => {
  test("one is created with its defaults filled in, even from no body", async () => {
    const { status, body } = await request("PUT", "/v1/models/plain");
    expect(status).toBe(201);
    expect(body).toMatchObject({ name: "plain", learner: "auto", learned: 0, remembered: 0, classes: [] });
    expect(body).toMatchObject({ options: new Classifier().options, feedback: DEFAULT_FEEDBACK });
  });

  test("creating one again keeps what it has learned, and other options are a conflict", async () => {
    const path = await trainedModel(server);
    for (const same of [OPTIONS, { seed: 1, feedback: DEFAULT_FEEDBACK, ...OPTIONS }]) {
      expect(await request("PUT", path, same)).toMatchObject({ status: 200, body: { learned: 200 } });
    }
    for (const other of [{ seed: 2 }, { learner: "boost" }]) {
      expect((await request("PUT", path, { ...OPTIONS, ...other })).status).toBe(409);
    }
    expect((await request("GET", path)).body).toMatchObject({ options: OPTIONS, counts: { ok: 160, fraud: 40 } });
  });

  test.each([
    ["auto", { chunkSize: 30, fields: { zip: "category", subject: "text" } }],
    ["auto-two-members", { chunkSize: 60, mix: ["cfim", "boost"], decision: { precision: 0.9 } }],
    ["boost", { learner: "boost", chunkSize: 30, fields: { zip: "category", subject: "text" } }],
    ["linear", { learner: "linear", chunkSize: 30, fields: { zip: "category", subject: "text" } }],
  ])("the request that created %s under format 1 still names it, and others are a conflict", async (stem, sent) => {
    const { request } = roomy;
    const path = `/v1/models/${stem}`;
    const snapshot = readFileSync(new URL(`../../storage/fixtures/${stem}.v1.full.skew`, import.meta.url));
    const { learned } = Classifier.load(snapshot).status();
    expect((await request("PUT", `${path}/snapshot`, snapshot)).status).toBe(201);
    expect(await request("PUT", path, sent)).toMatchObject({ status: 200, body: { learned } });
    for (const other of [{ seed: 2 }, { archiveSize: 16_000 }]) {
      expect((await request("PUT", path, { ...sent, ...other })).status).toBe(409);
    }
  });

  test("creating one again with `feedback` replaces its settings, and without it leaves them", async () => {
    const path = await trainedModel(server, { defaultLabel: "ok" });
    await request("PUT", path, { feedback: { maxRows: 5 } });
    const { body } = await request("PUT", path, OPTIONS);
    expect([body.learned, body.feedback]).toEqual([200, { ...DEFAULT_FEEDBACK, maxRows: 5 }]);
  });

  test("a snapshot that lacks the default label is refused", async () => {
    const path = await trainedModel(server);
    await request("PUT", path, { feedback: { defaultLabel: "fine" } });
    const { status, body } = await request("PUT", `${path}/snapshot`, (await request("GET", `${path}/snapshot`)).body);
    expect([status, body.error.message]).toEqual([400, expect.stringMatching(/"fine", which is no class/)]);
  });

  test("a status's options and feedback create the same model", async () => {
    const { options, feedback } = (await request("PUT", "/v1/models/a", { feedback: { defaultLabel: 0 } })).body;
    expect((await request("PUT", "/v1/models/a", { ...options, feedback })).status).toBe(200);
  });

  test("of several callers at once, one creates it", async () => {
    const replies = await Promise.all([1, 2, 3].map(() => request("PUT", "/v1/models/a", OPTIONS)));
    expect(replies.map(({ status }) => status).sort()).toEqual([200, 200, 201]);
  });

  test("they are listed in order, up to the limit, and deleting makes room", async () => {
    for (const name of ["constructor", "a", "b.2"]) await request("PUT", `/v1/models/${name}`, OPTIONS);
    expect(await names()).toEqual(["a", "b.2", "constructor"]);
    const full = { status: 409, body: { error: { message: "the server has its limit of 3 models" } } };
    expect(await request("PUT", "/v1/models/d", OPTIONS)).toMatchObject(full);
    expect(await request("PUT", "/v1/models/d/snapshot", new Classifier().save())).toMatchObject(full);
    expect((await request("PUT", "/v1/models/a", OPTIONS)).status).toBe(200);
    expect(await request("DELETE", "/v1/models/a")).toMatchObject({ status: 204, body: "" });
    expect((await request("PUT", "/v1/models/d", OPTIONS)).status).toBe(201);
  });

  test("a deleted one is gone from every route, and its name starts afresh", async () => {
    const path = await trainedModel(server);
    await request("POST", `${path}/predict`, { rows: [FRAUD], ids: ["a"] });
    expect((await request("DELETE", path, undefined, { "content-type": "application/json" })).status).toBe(204);
    const late = { ids: ["a"], labels: ["ok"] };
    for (const reply of [
      await request("GET", path),
      await request("DELETE", path),
      await request("GET", `${path}/snapshot`),
      await request("POST", `${path}/predict`, { rows: [FRAUD] }),
      await request("POST", `${path}/learn`, payments(1)),
      await request("POST", `${path}/feedback`, late),
      await request("PUT", `${path}/decision`, { decision: "argmax" }),
      await request("GET", `${path}/versions`),
      await request("POST", `${path}/versions`),
      await request("POST", `${path}/versions/1/restore`),
    ]) {
      expect(reply).toMatchObject({ status: 404, body: { error: { message: expect.stringContaining("no model") } } });
    }
    expect((await request("PUT", path, OPTIONS)).body).toMatchObject({ learned: 0, remembered: 0 });
    expect((await request("POST", `${path}/feedback`, late)).body.unknown).toEqual(["a"]);
  });

  test.each([
    ['{"chunksize":100}', 'unknown option "chunksize"'],
    ['{"__proto__":{}}', 'unknown option "__proto__"'],
    ['{"chunkSize":"100"}', 'option "chunkSize" must be'],
    ['{"learner":"forest"}', "learner must be auto or"],
    ['{"positive":1e999}', 'option "positive" must be'],
    ['{"feedback":{"maxrows":5}}', 'feedback has the unknown key "maxrows"'],
    [`{"feedback":{"maxRows":${SERVER_LIMITS.rememberedRows + 1}}}`, "feedback.maxRows must be"],
    ['{"feedback":{"maxAgeSeconds":1e999}}', "feedback.maxAgeSeconds must be"],
    ['{"feedback":{"defaultLabel":null}}', "feedback.defaultLabel must be"],
    ['{"feedback":{"correctionSeconds":-1}}', "feedback.correctionSeconds must be"],
    ['{"feedback":{"auditShare":0}}', "feedback.auditShare must be"],
    ['{"feedback":{"auditShare":1.5}}', "feedback.auditShare must be"],
    ['{"feedback":{"auditShare":0.1,"defaultLabel":"ok"}}', "cannot go with a defaultLabel"],
    ['{"time":5}', "time must be string"],
    ['{"entities":"card"}', "entities must be array"],
    ['{"time":"at","entities":["at"]}', "which is the time"],
    ['{"time":"at","dateOrder":"ydm"}', 'option "dateOrder" must be'],
    ["null", "the body must be object"],
  ])("the options %s are refused", async (text, message) => {
    const { status, body } = await rawRequest(server.url, "PUT", "/v1/models/a", text);
    expect([status, body.error.message]).toEqual([400, expect.stringContaining(message)]);
    expect(await names()).toEqual([]);
  });

  test.each(Object.entries(OPTION_LIMITS))("%s may be at most %i", async (option, most) => {
    const learner = ["auto", "linear", "boost", "huwrs-ip", "cfim", "naive-bayes"].find(
      (learner) => option in new Classifier({ learner }).options,
    );
    const { status, body } = await request("PUT", "/v1/models/a", { learner, [option]: 2 * most });
    expect([status, body.error.message]).toEqual([400, expect.stringMatching(`"${option}".*${most}`)]);
    expect(await names()).toEqual([]);
  });

  test.each(["a%2Fb", ".hidden", "a%20b", "x".repeat(65), "x".repeat(200)])("the name %s is refused", async (name) => {
    const { status, body } = await request("PUT", `/v1/models/${name}`, OPTIONS);
    expect([status, body.error.message]).toEqual([400, expect.stringContaining("name must")]);
  });
});

describe("snapshots", () => {
  test("a full one goes on learning, and a predict-only one holds no rows", async () => {
    const path = await trainedModel(server);
    await request("POST", `${path}/learn`, { rows: [HONEST], labels: ["ok"] });
    const full = Classifier.load((await request("GET", `${path}/snapshot`)).body);
    const light = Classifier.load((await request("GET", `${path}/snapshot?predictOnly=true`)).body);
    expect(full.status()).toMatchObject({ predictOnly: false, learned: 201, pending: 1 });
    expect(light.status()).toMatchObject({ predictOnly: true, learned: 201, archive: 0 });
    expect(light.predict(FRAUD)).toEqual(full.predict(FRAUD));
    for (const query of ["predictonly=true", "predictOnly=1", "predictOnly"]) {
      expect((await request("GET", `${path}/snapshot?${query}`)).status).toBe(400);
    }
  });

  test("the ETag holds until the model changes", async () => {
    await request("PUT", "/v1/models/a/snapshot", trainedLocally(300).save());
    const fetchUnless = (etag, query = "") =>
      request("GET", `/v1/models/a/snapshot${query}`, undefined, { "if-none-match": etag });
    const etag = (await fetchUnless('"none"')).headers.get("etag");
    for (const held of [etag, `W/${etag}`, `"other", ${etag}`]) {
      const { status, body, headers } = await fetchUnless(held);
      expect([status, body, headers.get("etag")]).toEqual([304, "", etag]);
    }
    expect((await fetchUnless(etag, "?predictOnly=true")).status).toBe(200);
    await request("POST", "/v1/models/a/learn", payments(1));
    expect((await fetchUnless(etag)).status).toBe(200);
  });

  test("PUT installs a model, though it is larger than a JSON body may be", async () => {
    const model = trainedLocally(300, { learner: "auto" });
    const installed = await request(
      "PUT",
      "/v1/models/a/snapshot",
      model.save({ metadata: { note: "x".repeat(4e4) } }),
    );
    expect(installed).toMatchObject({ status: 201, body: { learner: "auto", learned: 300 } });
    const { body } = await request("POST", "/v1/models/a/predict", { rows: [FRAUD, HONEST] });
    expect(body.predictions).toEqual(model.predictMany([FRAUD, HONEST]));
  });

  test("PUT replaces what a model has learned, and its remembered rows stay", async () => {
    const path = await trainedModel(server);
    await request("POST", `${path}/predict`, { rows: [FRAUD], ids: ["a"] });
    const replaced = await request("PUT", `${path}/snapshot`, trainedLocally(300).save());
    expect(replaced).toMatchObject({ status: 200, body: { learned: 300, remembered: 1 } });
    await request("POST", `${path}/feedback`, { ids: ["a"], labels: ["fraud"] });
    expect((await request("GET", path)).body.learned).toBe(301);
  });

  test("bytes that cannot be served are refused, and the model stays", async () => {
    const path = await trainedModel(server);
    const bytes = trainedLocally(300).save();
    for (const [sent, status, message] of [
      [bytes.map((byte, at) => (at === bytes.length >> 1 ? ~byte : byte)), 400, /corrupted/],
      [bytes.subarray(0, 100), 400, /corrupted|truncated/],
      [new TextEncoder().encode("a letter, which is no model at all"), 400, /not a/],
      [new Uint8Array(), 400, /model/],
      [undefined, 400, /must be a saved model/],
      [trainedLocally(300).save({ predictOnly: true }), 400, /predict-only/],
      [new Classifier({ chunkSize: 20_000 }).save(), 400, /chunkSize/],
      [{}, 415, /application\/octet-stream/],
    ]) {
      const refusal = { status, body: { error: { message: expect.stringMatching(message) } } };
      expect(await request("PUT", `${path}/snapshot`, sent)).toMatchObject(refusal);
      expect(await request("PUT", "/v1/models/new/snapshot", sent)).toMatchObject(refusal);
    }
    expect((await request("GET", path)).body.learned).toBe(200);
    expect(await names()).toHaveLength(1);
  });
});

describe("decisions and versions", () => {
  test("a new rule holds from the next prediction, and the request that created the model still names it", async () => {
    const path = await trainedModel(server);
    const decision = { threshold: 1e-9 };
    const changed = { status: 200, body: { threshold: 1e-9, options: { decision } } };
    expect(await request("PUT", `${path}/decision`, { decision })).toMatchObject(changed);
    expect((await request("POST", `${path}/predict`, { rows: [HONEST] })).body.predictions[0].label).toBe("fraud");
    expect(await request("PUT", path, OPTIONS)).toMatchObject(changed);
  });

  test("a bad rule is refused, and the old one stays", async () => {
    const path = await trainedModel(server);
    for (const [sent, message] of [
      [undefined, /the body must be object/],
      [{}, /decision/],
      [{ decision: "argmax", rule: 1 }, /unknown key "rule"/],
      [{ decision: null }, /decision/],
      [{ decision: "best" }, /decision/],
      [{ decision: { threshold: 2 } }, /threshold/],
      [{ decision: { recall: 0.9, precision: 0.9 } }, /decision/],
    ]) {
      const { status, body } = await request("PUT", `${path}/decision`, sent);
      expect([status, body.error.message]).toEqual([400, expect.stringMatching(message)]);
    }
    expect((await request("GET", path)).body.options.decision).toBe("adaptive");
    expect((await request("GET", "/healthz")).status).toBe(200);
  });

  test("a kept version is listed and restored, and no other is", async () => {
    const path = await trainedModel(server);
    const kept = await request("POST", `${path}/versions`);
    expect(kept).toMatchObject({ status: 201, body: { learned: 200 } });
    await request("POST", `${path}/learn`, payments(5));
    expect((await request("GET", `${path}/versions`)).body.versions).toContainEqual(kept.body);
    for (const version of ["latest", "-1", "1.5", "9".repeat(16), "999"]) {
      const { status, body } = await request("POST", `${path}/versions/${version}/restore`);
      const expected = version === "999" ? [404, /has no version 999/] : [400, /^version must/];
      expect([status, body.error.message]).toEqual([expected[0], expect.stringMatching(expected[1])]);
    }
    expect((await request("GET", path)).body.learned).toBe(205);
    const restored = await request("POST", `${path}/versions/${kept.body.version}/restore`);
    expect(restored).toMatchObject({ status: 200, body: { learned: 200 } });
  });
});

describe("declared classes", () => {
  const path = "/v1/models/declared";
  const classes = ["fraud", "ok"];
  const undeclared = { status: 400, body: { error: { message: expect.stringMatching(/not among the declared/) } } };

  test("another label is refused before it is acknowledged, and learning goes on", async () => {
    await request("PUT", path, { classes });
    await request("POST", `${path}/predict`, { rows: [{ a: 1 }], ids: [1] });
    const rows = [{ a: 1 }, { a: "1" }];
    expect(await request("POST", `${path}/learn`, { rows, labels: ["ok", "Fraud"] })).toMatchObject(undeclared);
    expect(await request("POST", `${path}/feedback`, { ids: [1], labels: ["Fraud"] })).toMatchObject(undeclared);
    await request("POST", `${path}/learn`, { rows, labels: classes });
    await request("POST", `${path}/feedback`, { ids: [1], labels: ["fraud"] });
    const { body } = await request("GET", path);
    expect(body).toMatchObject({ learned: 3, options: { classes }, warnings: [expect.stringMatching(/field "a"/)] });
  });

  test("the default label must be one of them", async () => {
    const feedback = { defaultLabel: "fine" };
    expect(await request("PUT", path, { classes, feedback })).toMatchObject(undeclared);
    expect(await names()).toEqual([]);
    await request("PUT", path, { classes });
    expect(await request("PUT", path, { feedback })).toMatchObject(undeclared);
    await request("PUT", "/v1/models/free", { feedback });
    const snapshot = new Classifier({ classes }).save();
    expect(await request("PUT", "/v1/models/free/snapshot", snapshot)).toMatchObject(undeclared);
  });
});
