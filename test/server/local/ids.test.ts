import { expect, test } from "vitest";
import { batch, firstBatches, trainedOn } from "./batches.js";
import { eventually, expectSameModel, LINEAR, modelOn, restart, startWithModel } from "./models.js";

test.concurrent("an id is learned once, however and whenever it comes again", async () => {
  const { server, model } = await startWithModel();
  const replies = await Promise.all([0, 0, 0, 0].map((number) => model.learn(batch(number, 30))));
  expect(replies.map(({ body }) => body.accepted).sort()).toEqual([0, 0, 0, 30]);
  const ids = [7, "7", "\0".repeat(256), "😀".repeat(256), "\ud800", "\ud801", "__proto__"];
  const odd = { ...batch(1, ids.length), ids };
  expect((await model.learn(odd)).body).toEqual({ accepted: 6, duplicates: ["7"] });

  const after = (await restart(server)).model;
  expect((await after.learn(odd)).body).toEqual({ accepted: 0, duplicates: ids });
  await after.predict({ rows: odd.rows, ids });
  expect((await after.feedback(ids, odd.labels)).body).toEqual({ accepted: 0, duplicates: ids, unknown: [] });
  expect(await after.status()).toMatchObject({ learned: 36, remembered: 0 });
});

test.concurrent("the newest rows are remembered, up to their count, across a kill", async () => {
  const { server, model } = await startWithModel({ ...LINEAR, feedback: { maxRows: 30 } });
  const [old, recent] = firstBatches(2, 30);
  for (const { rows, ids } of [old, recent]) await model.predict({ rows, ids });

  const after = (await restart(server)).model;
  expect((await after.status()).remembered).toBe(30);
  const { body } = await after.feedback([...old.ids, ...recent.ids], [...old.labels, ...recent.labels]);
  expect(body).toEqual({ accepted: 30, duplicates: [], unknown: old.ids });
  await expectSameModel(after, trainedOn(LINEAR, [recent]));
});

test.concurrent("rows past their age are dropped, or learned once with the default label, across a kill", async () => {
  const { server, model } = await startWithModel({ ...LINEAR, feedback: { maxAgeSeconds: 0.3, defaultLabel: "fine" } });
  await modelOn(server, "drops").create({ ...LINEAR, feedback: { maxAgeSeconds: 0.3 } });
  const { rows, ids } = batch(0, 1200);
  await Promise.all([model.predict({ rows, ids }), modelOn(server, "drops").predict({ rows, ids })]);

  const after = await restart(server);
  const drops = modelOn(after.server, "drops");
  await eventually(async () => {
    expect(await after.model.status()).toMatchObject({ remembered: 0, learned: 1200 });
    expect(await drops.status()).toMatchObject({ remembered: 0, learned: 0 });
  });
  await expectSameModel(after.model, trainedOn(LINEAR, [{ rows, labels: rows.map(() => "fine") }]));
  expect((await after.model.feedback([ids[0]], ["fraud"])).body.duplicates).toEqual([ids[0]]);
  expect((await drops.feedback([ids[0]], ["fraud"])).body.unknown).toEqual([ids[0]]);
});
