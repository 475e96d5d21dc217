import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { Classifier } from "../../../src/index.js";
import { startServer } from "../running.js";
import { batch } from "./batches.js";
import { directoryWith, expectSameModel, type Model, modelOn, restart, withStore } from "./models.js";

const ROWS = [{ amount: 155 }, { amount: 5 }, { amount: 90, hour: 3, shop: "shop2" }];
/** From the server that wrote the directory. Today's learner makes slightly other steps on the labels in its log. */
const AS_IT_DID = [0.9789, 0.0203, 0.3194].map((fraud) => expect.closeTo(fraud, 2));

const fixture = (name: string) => readFileSync(new URL(`fixtures/version-1/${name}`, import.meta.url));

test("a directory of version 1 opens whole, predicts as it did, and survives a kill", async () => {
  const dir = directoryWith({
    "layout.json": fixture("layout.json"),
    "models.mdb": gunzipSync(fixture("models.mdb.gz")),
  });
  const [save, log] = await withStore(dir, ({ root }) => [
    root.openDB("snapshots", { encoding: "binary" }).get(1),
    [...root.openDB("log", { encoding: "string" }).getRange()].map(({ value }) => JSON.parse(value)),
  ]);
  expect(log.map(({ labels }) => labels.length)).toEqual([50, 10]);
  const expected = Classifier.load(save);
  for (const { rows, labels } of log) expected.learnMany(rows, labels);
  const expectWhole = async (model: Model) => {
    expect(await model.status()).toMatchObject({
      learner: "linear",
      learned: 160,
      counts: { fine: 145, fraud: 15 },
      remembered: 20,
      feedback: { maxRows: 500, maxAgeSeconds: 1e10, defaultLabel: "fine" },
    });
    const { predictions } = (await model.predict({ rows: ROWS })).body;
    expect(predictions.map(({ probabilities }) => probabilities.fraud)).toEqual(AS_IT_DID);
    await expectSameModel(model, expected);
  };

  const first = await startServer({ dir });
  await expectWhole(modelOn(first, "payments"));
  expect(JSON.parse(readFileSync(join(dir, "layout.json"), "utf8")).version).toBe(2);

  const { server } = await restart(first);
  const model = modelOn(server, "payments");
  expect((await server.request("GET", "/v1/models")).body.models).toEqual(["payments"]);
  await expectWhole(model);
  expect((await model.feedback(["0-0", "1-0", "2-0", "3-0", "3-19", "4-0"], Array(6).fill("fine"))).body).toEqual({
    accepted: 2,
    duplicates: ["0-0", "1-0", "2-0"],
    unknown: ["4-0"],
  });
  expect(await model.status()).toMatchObject({ learned: 162, remembered: 18 });
  const { rows } = batch(3, 20);
  expected.learnMany([rows[0], rows[19]], ["fine", "fine"]);
  await expectSameModel(model, expected);
  expect((await model.create({ learner: "linear", weights: 1024, chunkSize: 40 })).status).toBe(200);
});
