import { once } from "node:events";
import { request as httpRequest } from "node:http";
import { describe, expect, test } from "vitest";
import { SERVER_LIMITS } from "../../../src/server/limits.js";
import { startServer } from "../running.js";
import { eventually, FRAUD, HONEST, payments, trainedLocally, trainedModel } from "./payments.js";
import { rawRequest } from "./raw-request.js";

const server = await startServer({ flags: ["--max-batch", "200", "--max-body", "20000"] });
const { request } = server;
const post = async (path, body) => (await request("POST", path, body)).body;
const statusOf = async (path) => (await request("GET", path)).body;
const postText = (path, text, headers = {}) => rawRequest(server.url, "POST", path, text, headers);
const shared = await trainedModel(server);

describe("predict", () => {
  test("a row or a batch gets what the library gives", async () => {
    const { rows } = payments(200);
    const model = trainedLocally(200);
    for (const batch of [[], [FRAUD], rows, ["some text", [1, null], { indices: [3], values: [1] }, {}]]) {
      expect(await post(`${shared}/predict`, { rows: batch })).toEqual({ predictions: model.predictMany(batch) });
    }
    const explained = await post(`${shared}/predict`, { rows: [FRAUD], ids: ["why"], explain: true });
    expect(explained.predictions).toEqual([{ id: "why", ...model.explain(FRAUD) }]);
    expect(explained.predictions[0].reasons).not.toEqual([]);
  });

  test("a nested row is read as the library reads it", async () => {
    const path = await trainedModel(server);
    const row = { user: { plan: "pro" }, tags: ["new", "eu"], items: [{ price: 2 }] };
    expect(await post(`${path}/learn`, { rows: [row], labels: ["ok"] })).toMatchObject({ accepted: 1 });
    expect((await post(`${path}/predict`, { rows: [row] })).predictions).toHaveLength(1);
    await expect
      .poll(async () => (await statusOf(path)).fields)
      .toMatchObject({ "user.plan": "string", tags: "category", "items.0.price": "number" });
  });

  test("a model that knows nothing gives no label", async () => {
    await request("PUT", "/v1/models/cold");
    const { predictions } = await post("/v1/models/cold/predict", { rows: [FRAUD] });
    expect(predictions).toEqual([{ label: null, probabilities: {} }]);
  });
});

describe("labels", () => {
  test("an id is learned once", async () => {
    const path = await trainedModel(server);
    const learn = (ids) => post(`${path}/learn`, { ...payments(ids.length), ids });
    expect(await learn(["a", 7, "a"])).toEqual({ accepted: 2, duplicates: ["a"] });
    expect(await learn(["7", "b"])).toEqual({ accepted: 1, duplicates: ["7"] });
    expect(await learn([])).toEqual({ accepted: 0, duplicates: [] });
    expect((await statusOf(path)).learned).toBe(203);
  });

  test("feedback labels remembered rows, and tells unknown ids from learned ones", async () => {
    const path = await trainedModel(server);
    const { predictions } = await post(`${path}/predict`, { rows: [FRAUD, HONEST, HONEST], ids: ["a", 2, "c"] });
    expect(predictions).toMatchObject([{ id: "a", label: "fraud" }, { id: 2, label: "ok" }, { id: "c" }]);
    expect((await statusOf(path)).remembered).toBe(3);
    const label = (ids) => post(`${path}/feedback`, { ids, labels: ids.map(() => "fraud") });
    expect(await label(["a", "never", "a"])).toEqual({ accepted: 1, duplicates: ["a"], unknown: ["never"] });
    expect(await label(["a", "2"])).toEqual({ accepted: 1, duplicates: ["a"], unknown: [] });
    expect(await statusOf(path)).toMatchObject({ remembered: 1, counts: { ok: 160, fraud: 42 } });
    expect((await post(`${shared}/feedback`, { ids: ["c"], labels: ["ok"] })).unknown).toEqual(["c"]);
  });

  test("any text is an id of its own", async () => {
    const path = await trainedModel(server);
    const ids = ["__proto__", "a", "A", "a\0b", "a\0c", "\ud800", "\ud801", "😀".repeat(SERVER_LIMITS.idLength)];
    const { rows, labels } = payments(ids.length);
    expect((await post(`${path}/predict`, { rows, ids })).predictions.map(({ id }) => id)).toEqual(ids);
    expect(await post(`${path}/feedback`, { ids, labels })).toEqual({ accepted: 8, duplicates: [], unknown: [] });
  });

  test("the oldest rows are forgotten past maxRows", async () => {
    const path = await trainedModel(server, { maxRows: 2 });
    const { rows, labels } = payments(3);
    await post(`${path}/predict`, { rows, ids: [1, 2, 3] });
    expect(await post(`${path}/feedback`, { ids: [1, 2, 3], labels })).toMatchObject({ accepted: 2, unknown: [1] });
  });

  test.each([
    [undefined, 200, { unknown: ["a"] }],
    ["ok", 201, { duplicates: ["a"] }],
  ])("an expired row with the default label %s leaves %i learned", async (defaultLabel, learned, receipt) => {
    const path = await trainedModel(server, { maxAgeSeconds: 0.01, defaultLabel });
    await post(`${path}/predict`, { rows: [HONEST], ids: ["a"] });
    await eventually(() => statusOf(path)).toMatchObject({ remembered: 0, learned });
    expect(await post(`${path}/feedback`, { ids: ["a"], labels: ["fraud"] })).toMatchObject(receipt);
  });

  test.each([
    ["proto", ["__proto__", "constructor"]],
    ["numbers", [0, 1]],
    ["digits", ["0", "1"]],
    ["flags", [false, true]],
  ])("%s stay as they were sent, as classes of a field named __proto__", async (name, classes) => {
    const path = `/v1/models/${name}`;
    const rows = JSON.parse('[{"__proto__":"1"},{"__proto__":"2"}]');
    const repeated = (pair) => Array(50).fill(pair).flat();
    await request("PUT", path, { learner: "linear", chunkSize: 100 });
    await post(`${path}/learn`, { rows: repeated(rows), labels: repeated(classes) });
    const predict = async () => (await post(`${path}/predict`, { rows })).predictions;
    await eventually(async () => (await predict()).map(({ label }) => label)).toEqual(classes);
    expect(Object.keys((await predict())[0].probabilities)).toEqual(classes.map(String));
    const status = await statusOf(path);
    expect(Object.entries(status.fields)).toEqual([["__proto__", "string"]]);
    expect(Object.entries(status.counts)).toEqual(classes.map((label) => [String(label), 50]));
  });
});

describe("bad input", () => {
  test.each(
    [
      ["predict", '{"rows":[{},{"amount":{"a":1e999}}],"ids":["new",2]}', /^row 1: field "amount.a"/, 1, "amount.a"],
      ["predict", '{"rows":[{},{"amount":1e999}]}', /Infinity/, 1, "amount"],
      ["predict", '{"rows":[{},null]}', /^row 1/, 1],
      ["predict", '{"rows":[{},{}],"ids":["new",1.5]}', /^ids\[1\] must be string or integer/, 1],
      ["predict", '{"rows":[{}],"ids":[9007199254740993]}', /^ids\[0\] must be/, 0],
      ["predict", '{"rows":[{}],"ids":[""]}', /^ids\[0\] must/, 0],
      ["predict", '{"rows":[{}],"ids":["new",2]}', /of one length, not 2 and 1/],
      ["predict", '{"rows":{}}', /^rows must be array/],
      ["predict", '{"rows":[{}],"explain":"true"}', /^explain must be boolean/],
      ["predict", '{"rows":[{}],"id":["new"]}', /unknown key "id"/],
      ["predict", "{}", /rows/],
      ["predict", "", /^the body must be object/],
      ["predict", '{"rows":[', /cannot be read as JSON/],
      ["predict", `{"rows":${"[".repeat(64)}${"]".repeat(64)}}`, /limit of 64 levels/],
      ["learn", '{"rows":[{},{"amount":-1e999}],"labels":["x","ok"],"ids":["new",2]}', /Infinity/, 1, "amount"],
      ["learn", '{"rows":[{},{}],"labels":["x",1e999],"ids":["new",2]}', /label/, 1],
      ["learn", '{"rows":[{},{}],"labels":["x",null]}', /^labels\[1\] must be/, 1],
      ["learn", '{"rows":[{},{}],"labels":["x"]}', /of one length/],
      ["learn", '{"rows":[{}],"labels":"x"}', /^labels must be array/],
      ["feedback", '{"ids":["waiting",2],"labels":["x",{}]}', /^labels\[1\] must be/, 1],
      ["feedback", '{"ids":["waiting",2],"labels":["x",1e999]}', /label/, 1],
      ["feedback", '{"ids":["waiting",2],"labels":["x"]}', /of one length/],
    ].map(([route, text, message, row, field]) => ({ route, text, message, row, field })),
  )("$route refuses $text, and changes nothing", async ({ route, text, message, row, field }) => {
    await post(`${shared}/predict`, { rows: [HONEST], ids: ["waiting"] });
    const before = await statusOf(shared);
    const error = { message: expect.stringMatching(message), row, field };
    expect(await postText(`${shared}/${route}`, text)).toEqual({ status: 400, body: { error } });
    const { learned, classes, fields, remembered } = before;
    expect(await statusOf(shared)).toMatchObject({ learned, classes, fields, remembered });
    expect((await post(`${shared}/feedback`, { ids: ["new"], labels: ["ok"] })).unknown).toEqual(["new"]);
  });

  test("a batch, an explained batch and a body each have a limit", async () => {
    const { rows, labels } = payments(201);
    const explained = rows.slice(0, SERVER_LIMITS.explainedRows + 1);
    for (const [route, body, limit] of [
      ["predict", { rows }, "limit of 200 in"],
      ["learn", { rows, labels }, "limit of 200 in"],
      ["feedback", { ids: labels, labels }, "limit of 200 in"],
      ["predict", { rows: explained, explain: true }, `limit of ${SERVER_LIMITS.explainedRows} in`],
      ["learn", { rows: ["x".repeat(20_000)], labels: ["ok"] }, "limit of 20000 bytes"],
    ]) {
      const reply = await request("POST", `${shared}/${route}`, body);
      expect([reply.status, reply.body.error.message]).toEqual([413, expect.stringContaining(limit)]);
    }
    expect((await statusOf(shared)).learned).toBe(200);
  });

  test("a caller that is still sending a large body gets the refusal, not a broken connection", async () => {
    const text = JSON.stringify({ rows: ["x".repeat(8e6)] });
    for (const framing of [{}, { "transfer-encoding": "chunked" }]) {
      const headers = { "content-type": "application/json", ...framing };
      const sending = httpRequest(`${server.url}${shared}/predict`, { method: "POST", headers }).end(text);
      const [[reply]] = await Promise.all([once(sending, "response"), once(sending, "finish")]);
      expect(reply.resume().statusCode).toBe(413);
      expect(reply.headers.connection).not.toBe("close");
    }
  });

  test("only JSON in UTF-8 is read", async () => {
    const send = (type) => postText(`${shared}/predict`, '{"rows":[]}', { "content-type": type });
    expect((await send("application/json; charset=utf-8")).status).toBe(200);
    for (const type of ["text/plain", "application/x-www-form-urlencoded", "application/octet-stream"]) {
      const error = { message: "Content-Type must be application/json" };
      expect(await send(type)).toEqual({ status: 415, body: { error } });
    }
    const { status, body } = await postText(`${shared}/predict`, Buffer.from('{"rows":["café"]}', "latin1"));
    expect([status, body.error.message]).toEqual([400, expect.stringMatching(/utf-8/i)]);
  });

  test.each([
    ["/v1/model", 404],
    [`${shared}/predict`, 404],
    ["/v1/models/100%", 400],
  ])("GET %s gets a JSON error", async (path, status) => {
    const body = { error: { message: expect.any(String) } };
    expect(await rawRequest(server.url, "GET", path)).toEqual({ status, body });
  });
});
