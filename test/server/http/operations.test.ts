import { describe, expect, test } from "vitest";
import { batchBodies, modelOptions } from "../../../src/server/http/request-schemas.js";
import { startServer } from "../running.js";
import { eventually, FRAUD, HONEST, OPTIONS, payments, trainedModel } from "./payments.js";
import { rawRequest } from "./raw-request.js";

const server = await startServer({ flags: ["--max-batch", "777"] });
const { request } = server;

/** Each sample's value, by its name and labels. */
async function scrape() {
  const { body } = await request("GET", "/metrics");
  return Object.fromEntries([...body.matchAll(/^([^#\n].*) (\S+)$/gm)].map(([, name, value]) => [name, Number(value)]));
}

async function metricsOf(path) {
  const pattern = new RegExp(`^skewstream_(\\w+)\\{model="${path.split("/").at(-1)}"\\}$`);
  const samples = Object.entries(await scrape()).filter(([name]) => pattern.test(name));
  return Object.fromEntries(samples.map(([name, value]) => [name.replace(pattern, "$1"), value]));
}

test("/healthz says that all is well", async () => {
  expect(await request("GET", "/healthz")).toMatchObject({ status: 200, body: { status: "ok" } });
});

describe("/metrics", () => {
  test("requests are counted and timed by their route's pattern", async () => {
    for (const name of ["one", "two", "three"]) await request("GET", `/v1/models/${name}`);
    await request("GET", "/made-up");
    const series = 'method="GET",route="/v1/models/:name",status="404"';
    const latency = "skewstream_request_duration_seconds";
    await eventually(scrape).toMatchObject({
      [`${latency}_count{${series}}`]: 3,
      [`${latency}_bucket{le="+Inf",${series}}`]: 3,
      [`${latency}_count{method="GET",route="none",status="404"}`]: 1,
    });
    const samples = await scrape();
    expect(samples[`${latency}_sum{${series}}`]).toBeGreaterThan(0);
    expect(samples.process_resident_memory_bytes).toBeGreaterThan(0);
    expect((await request("GET", "/metrics")).headers.get("content-type")).toMatch(/^text\/plain; version=0.0.4/);
  });

  test("a model's series follow its feedback, and go when it does", async () => {
    const path = await trainedModel(server);
    expect(await metricsOf(path)).not.toHaveProperty("precision");
    await request("POST", `${path}/predict`, { rows: [FRAUD, FRAUD, ...Array(5).fill(HONEST)], ids: [..."abcdefg"] });
    const labels = ["fraud", "ok", "fraud", "fraud", "fraud", "ok"];
    await request("POST", `${path}/feedback`, { ids: [..."abcdef"], labels });
    await eventually(() => metricsOf(path)).toEqual({
      predicted_rows_total: 7,
      labels_total: 6,
      learning_lag_rows: 0,
      remembered_rows: 1,
      expired_rows_total: 0,
      evicted_rows_total: 0,
      model_bytes: expect.toSatisfy((bytes) => bytes > 0),
      drift_events_total: 0,
      precision: 1 / 2,
      recall: 1 / 4,
    });
    await request("DELETE", path);
    expect(await metricsOf(path)).toEqual({});
  });

  test("default labels count towards precision, and rows pushed out do not", async () => {
    const path = await trainedModel(server, { maxRows: 2, defaultLabel: "ok" });
    await request("POST", `${path}/predict`, { rows: [FRAUD, FRAUD, FRAUD], ids: [..."abc"] });
    await request("POST", `${path}/feedback`, { ids: ["b"], labels: ["fraud"] });
    await request("PUT", path, { ...OPTIONS, feedback: { maxAgeSeconds: 0.01, defaultLabel: "ok" } });
    await eventually(() => metricsOf(path)).toMatchObject({
      precision: 1 / 2,
      expired_rows_total: 1,
      evicted_rows_total: 1,
    });
  });

  test("served rows that have drifted raise an event", async () => {
    const path = await trainedModel(server);
    await request("POST", `${path}/learn`, payments(500));
    const rows = payments(200).rows.map((row) => ({ ...row, amount: row.amount + 5000 }));
    await eventually(async () => {
      await request("POST", `${path}/predict`, { rows });
      return (await metricsOf(path)).drift_events_total;
    }).toBe(1);
    expect((await request("GET", path)).body.drift.last).toMatchObject({ source: "unlabelled", fields: ["amount"] });
  });
});

describe("/openapi.json", async () => {
  const { body: document } = await request("GET", "/openapi.json");
  const { schemas } = document.components;
  const inlined = (part) =>
    JSON.parse(JSON.stringify(part), (_key, value) => {
      if (value?.$ref === undefined) return value;
      const { $ref, ...rest } = value;
      return { ...inlined(schemas[$ref.replace("#/components/schemas/", "")]), ...rest };
    });
  const { openapi, paths } = inlined(document);
  const model = "/v1/models/{name}";
  const schemaOf = ({ content }) => content["application/json"].schema;

  test("it lists every route", () => {
    expect(openapi).toBe("3.1.0");
    expect(Object.fromEntries(Object.entries(paths).map(([path, item]) => [path, Object.keys(item).sort()]))).toEqual({
      "/healthz": ["get"],
      "/metrics": ["get"],
      "/openapi.json": ["get"],
      "/v1/backup": ["get"],
      "/v1/models": ["get"],
      [model]: ["delete", "get", "put"],
      [`${model}/predict`]: ["post"],
      [`${model}/learn`]: ["post"],
      [`${model}/feedback`]: ["post"],
      [`${model}/snapshot`]: ["get", "put"],
      [`${model}/decision`]: ["put"],
      [`${model}/versions`]: ["get", "post"],
      [`${model}/versions/{version}/restore`]: ["post"],
    });
    expect(Object.keys(paths[model].delete.responses)).toEqual(["204", "400", "401", "403", "404", "503", "507"]);
  });

  test.each([
    ["ModelOptions", ["time", "entities", "dateOrder", "maxEntities"]],
    ["FeedbackSettings", ["correctionSeconds", "auditShare"]],
    ["PredictRequest", ["dryRun"]],
    ["LearnRequest", ["weights"]],
    ["FeedbackRequest", ["weights", "correct"]],
    ["DecisionRequest", ["decision"]],
    ["Prediction", ["audit"]],
    ["FeedbackReceipt", ["corrected"]],
    ["ModelStatus", ["time", "entities"]],
    ["Refusal", ["error"]],
  ])("it names %s, which has %j", (name, keys) => {
    expect(Object.keys(schemas[name].properties)).toEqual(expect.arrayContaining(keys));
  });

  test("it has the schemas that validate, with this server's limits", () => {
    for (const [route, schema] of Object.entries(batchBodies(777))) {
      expect(schemaOf(paths[`${model}/${route}`].post.requestBody)).toEqual(schema);
    }
    expect(schemaOf(paths[model].put.requestBody)).toMatchObject({
      properties: { learner: modelOptions.properties.learner },
    });
    const { get, put } = paths[`${model}/snapshot`];
    expect(get.parameters.map(({ name }) => name).sort()).toEqual(["if-none-match", "name", "predictOnly"]);
    expect(Object.keys(put.requestBody.content)).toEqual(["application/octet-stream"]);
    expect(put.requestBody.content["application/octet-stream"].schema).toMatchObject({ format: "binary" });
  });

  test("it describes the keys that replies have", async () => {
    const path = await trainedModel(server);
    for (const [method, route, body] of [
      ["get", ""],
      ["post", "/predict", { rows: [FRAUD] }],
      ["post", "/learn", payments(1)],
      ["post", "/feedback", { ids: [1], labels: ["ok"] }],
      ["put", "/decision", { decision: "argmax" }],
      ["post", "/versions"],
      ["get", "/versions"],
    ]) {
      const reply = await request(method.toUpperCase(), path + route, body);
      const { required } = schemaOf(paths[model + route][method].responses[reply.status]);
      expect(Object.keys(reply.body).sort()).toEqual(required.toSorted());
    }
  });
});

test("the log is JSON, with nothing of any row, label or id", async () => {
  const path = await trainedModel(server);
  const row = { "secret field": "secret value" };
  await request("POST", `${path}/predict`, { rows: [row], ids: ["secret id"], explain: true });
  await request("POST", `${path}/feedback`, { ids: ["secret id", "secret other"], labels: ["secret", "ok"] });
  await request("POST", `${path}/learn`, {
    rows: [{ "secret field": { indices: ["secret"], values: [1] } }],
    labels: ["ok"],
  });
  await request("POST", `${path}/learn?secret`, { rows: [], labels: [], secret: 1 });
  await rawRequest(server.url, "POST", `${path}/learn`, '{"rows":[secret');
  await request("GET", "/secret");
  expect(await server.stop()).toBe(0);
  const lines = server.logs.map((line) => JSON.parse(line));
  for (const line of lines) expect(Object.keys(line).slice(0, 3)).toEqual(["time", "level", "msg"]);
  expect(lines.filter(({ status }) => status === 400)).toMatchObject(
    Array(3).fill({ route: "/v1/models/:name/learn" }),
  );
  expect([lines[0].msg, lines.at(-1).msg]).toEqual(["listening", "stopped"]);
  expect(server.logs.join()).not.toContain("secret");
});
