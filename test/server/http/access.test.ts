import { describe, expect, test } from "vitest";
import { EventClassifier } from "../../../src/events/index.js";
import { Classifier } from "../../../src/index.js";
import { startServer } from "../running.js";
import { cardEvents, eventually, FRAUD, payments, trainedEventModel, trainedModel } from "./payments.js";
import { rawRequest } from "./raw-request.js";

const [PAGE, OTHER_PAGE] = ["https://shop.example", "http://localhost:3000"];
const env = {
  SKEWSTREAM_TOKEN: "first-secret",
  SKEWSTREAM_PREDICT_TOKEN: "second-secret",
  SKEWSTREAM_READ_TOKEN: "third-secret",
};
const [open, guarded] = await Promise.all([
  startServer(),
  startServer({ env, flags: ["--cors", PAGE, "--cors", OTHER_PAGE] }),
]);
const [first, second, third] = Object.values(env).map((token) => ({ authorization: `Bearer ${token}` }));
const path = await trainedModel(guarded, {}, first);
const preflight = (server, origin) =>
  server.request("OPTIONS", `${path}/predict`, undefined, {
    origin,
    "access-control-request-method": "POST",
    "access-control-request-headers": "authorization,content-type",
  });

describe("with no token", () => {
  test("it listens on 127.0.0.1, and asks for none", async () => {
    expect(new URL(open.url).hostname).toBe("127.0.0.1");
    expect((await open.request("PUT", "/v1/models/a")).status).toBe(201);
  });

  test.each([
    ["localhost", 200],
    ["LOCALHOST:8080", 200],
    ["[::1]:8080", 200],
    ["shop.example", 403],
    ["localhost.shop.example", 403],
    ["127.0.0.1.shop.example:8080", 403],
  ])("the Host header %s gets %i", async (host, status) => {
    expect((await rawRequest(open.url, "GET", "/v1/models", undefined, { host })).status).toBe(status);
  });
});

describe("with tokens", () => {
  test.each(
    [
      ["POST", `${path}/predict`, 200, 200, { rows: [FRAUD], ids: ["a"], explain: true }],
      ["GET", `${path}/snapshot?predictOnly=true`, 200, 200],
      ["GET", `${path}/snapshot`, 403, 200],
      ["HEAD", `${path}/snapshot`, 403, 200],
      ["GET", `${path}/snapshot?predictOnly=false`, 403, 200],
      ["GET", `${path}/snapshot?predictOnly=true&predictOnly=false`, 403, 400],
      ["PUT", "/v1/models/installed/snapshot?predictOnly=true", 403, 201, new Classifier().save()],
      ["POST", `${path}/learn`, 403, 200, payments(1)],
      ["POST", `${path}/feedback`, 403, 200, { ids: ["a"], labels: ["ok"] }],
      ["GET", path, 403, 200],
      ["GET", "/v1/models", 403, 200],
      ["PUT", "/v1/models/other", 403, 201],
      ["DELETE", "/v1/models/other", 403, 204],
      ["GET", "/metrics", 403, 200],
      ["GET", "/openapi.json", 403, 200],
      ["GET", "/nowhere", 403, 404],
      ["PUT", `${path}/decision`, 403, 200, { decision: "adaptive" }],
      ["GET", `${path}/versions`, 403, 200],
      ["POST", `${path}/versions`, 403, 201],
      ["POST", `${path}/versions/999/restore`, 403, 404],
      ["GET", "/v1/backup", 403, 200],
    ].map(([method, route, predicting, full, body]) => ({ method, route, predicting, full, body })),
  )("$method $route gives the predict token $predicting", async ({ method, route, predicting, full, body }) => {
    const statuses = [];
    for (const headers of [{}, third, second, first]) {
      statuses.push(
        method === "HEAD"
          ? (await fetch(guarded.url + route, { method, headers })).status
          : (await guarded.request(method, route, body, headers)).status,
      );
    }
    expect(statuses).toEqual([401, body?.ids === undefined ? predicting : 403, predicting, full]);
  });

  test.each([
    ["GET", `${path}/predict`, "POST"],
    ["POST", "/healthz", "GET, HEAD"],
    ["DELETE", `${path}/snapshot?predictOnly=true`, "GET, HEAD, PUT"],
  ])("only the first token is told that %s %s is a wrong method", async (method, route, allow) => {
    const replies = [];
    for (const token of [{}, third, second, first]) {
      const { status, headers } = await guarded.request(method, route, undefined, token);
      replies.push([status, headers.get("allow")]);
    }
    expect(replies).toEqual([
      [401, null],
      [403, null],
      [403, null],
      [405, allow],
    ]);
  });

  test.each(["plain", "events"])("the read token leaves no trace in a model that is %s", async (kind) => {
    const own =
      kind === "plain" ? await trainedModel(guarded, {}, first) : (await trainedEventModel(guarded, first)).path;
    const { rows } = kind === "plain" ? payments(20) : cardEvents(20, 200);
    const predict = (token, more = {}) => guarded.request("POST", `${own}/predict`, { rows, ...more }, token);
    const etag = async () => (await guarded.request("GET", `${own}/snapshot`, undefined, first)).headers.get("etag");
    const before = await etag();
    const { body } = await predict(first, { dryRun: true });
    expect(body.predictions).toHaveLength(20);
    for (const more of [{}, { dryRun: false }]) expect((await predict(third, more)).body).toEqual(body);
    expect((await predict(third, { explain: true })).body).toMatchObject(body);
    const refusal = { status: 403, body: { error: { message: "this token may not send ids" } } };
    expect(await predict(third, { ids: rows.map((_, at) => `new-${at}`) })).toMatchObject(refusal);
    expect(await etag()).toBe(before);
    const light = await guarded.request("GET", `${own}/snapshot?predictOnly=true`, undefined, third);
    const loaded = (kind === "plain" ? Classifier : EventClassifier).load(light.body);
    expect([loaded.status().predictOnly, loaded.predict(rows[0])]).toEqual([true, body.predictions[0]]);
    // The same rows do leave one when they are observed.
    await predict(second);
    expect(await etag()).not.toBe(before);
  });

  test.each(["Bearer", "Bearer first-secre", "Bearer first-secret2", "Basic first-secret", "first-secret"])(
    "the header %s is refused before the body is read",
    async (authorization) => {
      const { status, headers } = await guarded.request("POST", `${path}/learn`, new Uint8Array(1), { authorization });
      expect([status, headers.get("www-authenticate")]).toEqual([401, "Bearer"]);
    },
  );

  test("/healthz needs none, and a proxy may send any Host header", async () => {
    expect((await guarded.request("GET", "/healthz")).status).toBe(200);
    const headers = { authorization: "bearer first-secret", host: "models.shop.example" };
    expect((await rawRequest(guarded.url, "GET", path, undefined, headers)).status).toBe(200);
  });

  test("the log holds none", async () => {
    await guarded.request("GET", "/metrics?token=first-secret", undefined, second);
    await guarded.request("PUT", "/v1/models/last", {}, first);
    await eventually(() => guarded.logs.at(-1)).toContain('"model":"last"');
    expect(guarded.logs.join()).not.toContain("secret");
  });
});

describe("CORS", () => {
  test("it is off unless origins are listed", async () => {
    for (const { headers } of [
      await preflight(open, PAGE),
      await open.request("GET", "/healthz", undefined, { origin: PAGE }),
    ]) {
      expect([...headers.keys()].filter((name) => name.startsWith("access-control"))).toEqual([]);
    }
  });

  test("a listed origin's preflight needs no token, and no other origin is allowed", async () => {
    for (const origin of [PAGE, OTHER_PAGE]) {
      const { status, headers } = await preflight(guarded, origin);
      expect([status, headers.get("access-control-allow-origin")]).toEqual([204, origin]);
      expect(headers.get("access-control-allow-headers")).toBe("authorization,content-type");
    }
    for (const origin of ["http://shop.example", `${PAGE}.other.example`, "null"]) {
      expect((await preflight(guarded, origin)).headers.has("access-control-allow-origin")).toBe(false);
    }
  });

  test("a page can read an ETag, and a refusal", async () => {
    for (const token of [second, {}]) {
      const sent = { origin: PAGE, ...token };
      const { headers } = await guarded.request("GET", `${path}/snapshot?predictOnly=true`, undefined, sent);
      expect(Object.fromEntries(headers)).toMatchObject({
        "access-control-allow-origin": PAGE,
        "access-control-expose-headers": "ETag, Retry-After",
        vary: "Origin",
      });
    }
  });
});
