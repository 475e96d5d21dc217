import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { EventClassifier } from "../../../src/events/index.js";
import { startServer } from "../running.js";
import { batch, firstBatches, trainedOn } from "./batches.js";
import { CARDS, expectSameEvents, labelOnBoth, scoreOnBoth } from "./events.js";
import { createdOn, directoryWith, expectSameModel, LINEAR, modelOn, startWithModel } from "./models.js";

const SIZE = 50;

test("a backup made under load starts a server with its models, waiting rows, learned ids and versions", async () => {
  // What a server leaves if it is killed while it makes one.
  const { server, model } = await startWithModel(LINEAR, { dir: directoryWith({ ".backup-1234": "rows" }) });
  const [cards, library] = [await createdOn(server, "cards", CARDS), new EventClassifier(CARDS)];
  for (const number of [0, 1]) await scoreOnBoth(cards, library, number);
  await labelOnBoth(cards, library, 0);

  let [acknowledged, isCopied] = [0, false];
  const learnNext = async () => {
    expect((await model.learn(batch(acknowledged, SIZE))).status).toBe(200);
    acknowledged++;
    // So that checkpoints are written meanwhile too.
    if (acknowledged % 2 === 0) await model.keep();
  };
  while (acknowledged < 3) await learnNext();
  const copying = server.request("GET", "/v1/backup").finally(() => {
    isCopied = true;
  });
  while (!isCopied) await learnNext();
  const { status, body } = await copying;
  expect(status).toBe(200);
  expect(readdirSync(server.dir).filter((name) => name.startsWith("."))).toEqual([]);
  await server.stop("SIGKILL");

  const copy = await startServer({ dir: directoryWith({ "models.mdb": body }) });
  expect(statSync(join(copy.dir, "models.mdb")).mode & 0o077).toBe(0);
  const half = directoryWith({ "models.mdb": body.subarray(0, body.length / 2) });
  await expect(startServer({ dir: half })).rejects.toThrow(/backup .* is cut short/);
  expect(readdirSync(half)).toEqual(["models.mdb"]);
  const restored = modelOn(copy);
  expect((await restored.status()).learned).toBeGreaterThanOrEqual(3 * SIZE);
  const all = firstBatches(acknowledged, SIZE);
  for (const sent of all) expect([0, SIZE]).toContain((await restored.learn(sent)).body.accepted);
  await expectSameModel(restored, trainedOn(LINEAR, all));
  await labelOnBoth(modelOn(copy, "cards"), library, 1);
  await expectSameEvents(modelOn(copy, "cards"), library);
  const { version, learned } = (await restored.versions()).at(-1);
  expect((await restored.restore(version)).body.learned).toBe(learned);
});
