import { expect, test } from "vitest";
import { startServer } from "../running.js";
import { batch, PROBE, trainedOn } from "./batches.js";
import { expectSameModel, LINEAR, modelOn, restart, startWithModel } from "./models.js";

/** No file may grow past this many blocks of 512 bytes. */
const limitedTo = (blocks: number) => ["sh", "-c", `ulimit -f ${blocks} && exec "$@"`, "sh"];

// A write fails outright where the limit is on the edge of a page, and is cut short elsewhere.
test.skipIf(process.platform === "win32").each([1024, 1027])("a disk that is full at %i blocks", async (blocks) => {
  const wrapper = limitedTo(blocks);
  const { server, model } = await startWithModel(LINEAR, { wrapper });
  const acknowledged = [];
  let reply = await model.learn(batch(0, 300));
  while (reply.status === 200) {
    acknowledged.push(batch(acknowledged.length, 300));
    reply = await model.learn(batch(acknowledged.length, 300));
  }
  expect(acknowledged.length).toBeGreaterThan(0);
  expect(reply.status).toBe(507);
  expect(reply.body.error.message).toContain("cannot write to the directory");

  // Each is larger than the limit, and their commits overlap.
  const tooLarge = { ...batch(900, 5000), labels: Array(5000).fill("never learned") };
  const replies = await Promise.all([model.learn(tooLarge), model.learn(tooLarge), model.learn(tooLarge)]);
  expect(replies.map(({ status }) => status)).toEqual([507, 507, 507]);
  expect((await server.request("GET", "/healthz")).status).toBe(503);
  expect((await model.keep()).status).toBe(507);
  const expected = trainedOn(LINEAR, acknowledged);
  await expectSameModel(model, expected);
  expect((await model.predict({ rows: PROBE })).body.predictions).toHaveLength(PROBE.length);
  expect(await server.stop()).toBe(0);

  const stillFull = await startServer({ dir: server.dir, wrapper });
  expect((await modelOn(stillFull).predict({ rows: PROBE })).body.predictions).toEqual(expected.predictMany(PROBE));

  const roomy = await restart(stillFull);
  const refused = batch(acknowledged.length, 300);
  expect((await roomy.model.learn(refused)).body).toEqual({ accepted: 300, duplicates: [] });
  await expectSameModel(roomy.model, trainedOn(LINEAR, [...acknowledged, refused]));
});
