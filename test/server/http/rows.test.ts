import { once } from "node:events";
import { request as httpRequest } from "node:http";
import { describe, expect, test } from "vitest";
import { SERVER_LIMITS } from "../../../src/server/limits.js";
import { startServer } from "../running.js";
import {
  cardEvents,
  eventually,
  FRAUD,
  HONEST,
  payments,
  trainedEventModel,
  trainedLocally,
  trainedModel,
} from "./payments.js";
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

  test("the first label stands, unless a correction is asked for", async () => {
    const path = await trainedModel(server);
    await post(`${path}/predict`, { rows: [HONEST, HONEST, HONEST], ids: [1, 2, 3] });
    await post(`${path}/feedback`, { ids: [1, 2], labels: ["ok", "ok"] });
    const late = (more) => post(`${path}/feedback`, { ids: [1, 2, 9], labels: ["fraud", "ok", "ok"], ...more });
    expect(await late({ correct: false })).toEqual({ accepted: 0, duplicates: [1, 2], unknown: [9] });
    expect(await late({ correct: true })).toEqual({ accepted: 1, duplicates: [2], unknown: [9], corrected: [1] });
    expect(await late({ correct: true })).toEqual({ accepted: 0, duplicates: [1, 2], unknown: [9], corrected: [] });
    expect(await statusOf(path)).toMatchObject({ learned: 202, remembered: 1, counts: { ok: 161, fraud: 41 } });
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

describe("an audit share", () => {
  const BATCH = 200;
  /** One row in twenty is a fraud. */
  async function serve(path, count) {
    const served = [];
    for (let first = 0; first < count; first += BATCH) {
      const ids = Array.from({ length: BATCH }, (_, at) => first + at);
      const rows = ids.map((id) => (id % 20 === 0 ? FRAUD : HONEST));
      served.push(...(await post(`${path}/predict`, { rows, ids })).predictions);
    }
    return served;
  }
  const drawn = (served) => served.filter(({ audit }) => audit).map(({ id }) => id);

  test("it draws that share of unflagged rows, and their labels keep the classes' shares true", async () => {
    const path = await trainedModel(server, { auditShare: 0.25 });
    const served = await serve(path, 2000);
    const flagged = served.filter(({ label }) => label === "fraud");
    expect([flagged.length, drawn(flagged)]).toEqual([100, []]);
    expect(Math.abs(drawn(served).length / 1900 - 0.25)).toBeLessThan(0.03);
    const reviewed = served.filter(({ label, audit }) => audit || label === "fraud");
    while (reviewed.length > 0) {
      const part = reviewed.splice(0, BATCH);
      await post(`${path}/feedback`, { ids: part.map(({ id }) => id), labels: part.map(({ label }) => label) });
    }
    await statusOf(path);
    // A row that says nothing gets the shares by weight. Without weights, that of fraud would be 0.18.
    const [{ probabilities }] = (await post(`${path}/predict`, { rows: [{}] })).predictions;
    expect(Math.abs(probabilities.fraud - (40 + 100) / (200 + 2000))).toBeLessThan(0.01);
  });

  test("the seed and the id decide, and a row without an id is never drawn", async () => {
    const paths = [];
    for (const seed of [1, 1, 2]) {
      const path = await trainedModel(server, { auditShare: 0.25 });
      await request("PUT", `${path}/snapshot`, trainedLocally(200, { seed }).save());
      paths.push(path);
    }
    const [first, twin, other] = await Promise.all(paths.map(async (path) => drawn(await serve(path, BATCH))));
    expect(twin).toEqual(first);
    expect(other).not.toEqual(first);
    const again = await post(`${paths[0]}/predict`, {
      rows: first.map(() => HONEST),
      ids: first.map(String).reverse(),
    });
    expect(drawn(again.predictions)).toHaveLength(first.length);
    expect(drawn((await post(`${paths[0]}/predict`, { rows: Array(50).fill(HONEST) })).predictions)).toEqual([]);
  });
});

describe("time and entities", () => {
  test("events are scored and explained from their history, as in the library", async () => {
    const { path, twin } = await trainedEventModel(server);
    const { rows, ids } = cardEvents(10, 200);
    const dry = await post(`${path}/predict`, { rows, explain: true, dryRun: true });
    expect(dry.predictions).toEqual(rows.map((row) => twin.explain(row)));
    const { predictions } = await post(`${path}/predict`, { rows, ids, explain: true });
    const expected = rows.map((row, at) => ({
      ...twin.explain(row),
      ...twin.score(row, { id: ids[at] }),
      id: ids[at],
    }));
    expect(predictions).toEqual(expected);
    expect(predictions[4].reasons.map(({ field }) => field)).toContainEqual(expect.stringMatching(/^card: /));
    const later = cardEvents(10, 210).rows;
    expect((await post(`${path}/predict`, { rows: later })).predictions).toEqual(twin.scoreMany(later));
    expect(await statusOf(path)).toMatchObject({
      time: Date.parse(later.at(-1).at),
      entities: 5,
      remembered: 10,
      options: { time: "at", entities: ["card"] },
    });
  });

  test("a bad time is refused by its row and field, and the rows before it leave no trace", async () => {
    const { path } = await trainedEventModel(server);
    const [good] = cardEvents(1, 200).rows;
    const state = async () => [
      await post(`${path}/predict`, { rows: [good], dryRun: true }),
      (await request("GET", `${path}/snapshot`)).headers.get("etag"),
    ];
    const before = await state();
    for (const at of ["yesterday", "03/04/2026", undefined]) {
      for (const [route, more] of [
        ["predict", { ids: ["a", "b"] }],
        ["predict", { explain: true }],
        ["predict", { dryRun: true }],
        ["learn", { labels: ["ok", "ok"] }],
      ]) {
        const error = { message: expect.stringMatching(/^row 1: field "at"/), row: 1, field: "at" };
        const reply = await request("POST", `${path}/${route}`, { rows: [good, { ...good, at }], ...more });
        expect(reply).toMatchObject({ status: 400, body: { error } });
      }
    }
    expect(await state()).toEqual(before);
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
      ["predict", '{"rows":[{}],"ids":["new"],"dryRun":true}', /takes no ids/],
      ["predict", '{"rows":[{}],"dryRun":1}', /^dryRun must be boolean/],
      ["learn", '{"rows":[{},{}],"labels":["x","ok"],"weights":[1]}', /^weights and rows must be of one length/],
      ["learn", '{"rows":[{},{}],"labels":["x","ok"],"weights":[1,"2"]}', /^weights\[1\] must be number/, 1],
      ["learn", '{"rows":[{},{}],"labels":["x","ok"],"weights":[1,0],"ids":["new",2]}', /weight/, 1],
      ["learn", '{"rows":[{},{}],"labels":["x","ok"],"weights":[1,1e999]}', /weight/, 1],
      ["learn", '{"rows":[{}],"labels":["x"],"correct":true}', /unknown key "correct"/],
      ["feedback", '{"ids":["waiting",2],"labels":["x","ok"],"weights":[1]}', /^weights and ids must be of one/],
      ["feedback", '{"ids":["waiting",2],"labels":["x","ok"],"weights":[1,-1]}', /weight/, 1],
      ["feedback", '{"ids":["waiting"],"labels":["x"],"correct":"true"}', /^correct must be boolean/],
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
    [`${shared}/predict`, 405],
    ["/v1/models/100%", 400],
  ])("GET %s gets a JSON error", async (path, status) => {
    const body = { error: { message: expect.any(String) } };
    expect(await rawRequest(server.url, "GET", path)).toEqual({ status, body });
  });

  test.each([
    ["GET", `${shared}/learn?a=1`, "POST"],
    ["POST", shared, "GET, HEAD, PUT, DELETE"],
    ["PATCH", `${shared}/snapshot`, "GET, HEAD, PUT"],
    ["GET", `${shared}/versions/1/restore`, "POST"],
    ["POST", "/v1/backup", "GET"],
  ])("%s %s is told that it takes %s", async (method, path, allow) => {
    for (const sent of method === "GET" ? [undefined] : [undefined, {}, new Uint8Array(1)]) {
      const { status, headers } = await request(method, path, sent);
      expect([status, headers.get("allow")]).toEqual([405, allow]);
    }
  });
});
