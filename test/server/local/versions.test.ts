import { beforeAll, expect, test } from "vitest";
import { EventClassifier } from "../../../src/events/index.js";
import { type Running, startServer } from "../running.js";
import { batch, firstBatches, flipped, trainedOn } from "./batches.js";
import { CARDS, EVENTS, events, expectSameEvents, labelOnBoth, scoreOnBoth } from "./events.js";
import { createdOn, expectSameModel, LINEAR, modelOn, restart, withStore } from "./models.js";

let server: Running;

beforeAll(async () => {
  server = await startServer();
});

test("versions are kept before the first labels, on request and before a replacement, and only 8 stay", async () => {
  const model = await createdOn(server, "kept");
  const learnedByVersion = async () => (await model.versions()).map(({ learned }) => learned);
  expect(await model.versions()).toEqual([]);
  for (const sent of firstBatches(2, 10)) await model.learn(sent);
  const [kept, again] = [await model.keep(), await model.keep()];
  expect([kept.status, again.body]).toEqual([201, kept.body]);
  await model.learn(batch(2, 10));
  await model.install(trainedOn(LINEAR, [batch(3, 100)]));
  await model.learn(batch(4, 10));
  expect(await learnedByVersion()).toEqual([0, 20, 30, 100]);

  for (let number = 5; number < 11; number++) {
    await model.keep();
    await model.learn(batch(number, 10));
  }
  expect(await learnedByVersion()).toEqual([30, 100, 110, 120, 130, 140, 150, 160]);
  expect(await withStore(server.dir, (store) => store.versions.getCount({ start: [1], end: [2] }))).toBe(8);
  expect((await model.restore(kept.body.version)).status).toBe(404);
  // The oldest makes way for the model that it replaces.
  expect((await model.restore((await model.versions())[0].version)).status).toBe(200);
  await expectSameModel(model, trainedOn(LINEAR, firstBatches(3, 10)));
});

test("a restore undoes a bad batch, whose rows then take the right labels, across kills", async () => {
  let [plain, cards] = [await createdOn(server, "plain"), await createdOn(server, "cards", CARDS)];
  const kill = async () => {
    ({ server } = await restart(server));
    [plain, cards] = [modelOn(server, "plain"), modelOn(server, "cards")];
  };
  const [good, late, direct] = firstBatches(3, EVENTS);
  await plain.learn(good);
  await plain.predict({ rows: late.rows, ids: late.ids });
  const library = new EventClassifier(CARDS);
  for (const number of [0, 1, 2]) {
    await scoreOnBoth(cards, library, number);
    if (number < 2) await labelOnBoth(cards, library, number);
  }
  const kept = [(await plain.keep()).body, (await cards.keep()).body];
  await plain.feedback(late.ids, flipped(late.labels));
  await plain.learn({ ...direct, labels: flipped(direct.labels) });
  await cards.feedback(events(2).ids, flipped(events(2).labels));

  await kill();
  expect((await plain.restore(kept[0].version)).body).toMatchObject({ learned: EVENTS, remembered: 2 * EVENTS });
  expect((await cards.restore(kept[1].version)).body).toMatchObject({ remembered: EVENTS });
  await expectSameEvents(cards, library);

  await kill();
  expect((await plain.learn(good)).body.duplicates).toEqual(good.ids);
  expect((await plain.feedback(late.ids, late.labels)).body.accepted).toBe(EVENTS);
  expect((await plain.learn(direct)).body.accepted).toBe(EVENTS);
  await expectSameModel(plain, trainedOn(LINEAR, [good, late, direct]));
  await labelOnBoth(cards, library, 2);
  await scoreOnBoth(cards, library, 3);
  await expectSameEvents(cards, library);
});

test("a restore undoes bad corrections, and the labels that they replaced stand again", async () => {
  let model = await createdOn(server, "corrected");
  const sent = batch(0, 30);
  await model.learn(sent);
  const { version } = (await model.keep()).body;
  await model.correct(sent.ids, flipped(sent.labels));
  await model.keep();
  ({ server } = await restart(server));
  model = modelOn(server, "corrected");
  expect((await model.restore(version)).body).toMatchObject({ learned: 30, remembered: 0 });
  expect((await model.correct(sent.ids, sent.labels)).body.duplicates).toEqual(sent.ids);
  await expectSameModel(model, trainedOn(LINEAR, [sent]));
  expect((await model.correct([sent.ids[0]], flipped([sent.labels[0]]))).body.corrected).toEqual([sent.ids[0]]);
});

test("a restore can itself be undone, and no label is then learned twice", async () => {
  const model = await createdOn(server, "redone");
  const [first, second] = firstBatches(2, 30);
  await model.learn(first);
  const { version } = (await model.keep()).body;
  await model.learn(second);
  await model.restore(version);
  const undone = (await model.versions()).at(-1);
  await model.learn({ ...second, labels: flipped(second.labels) });
  expect((await model.restore(undone.version)).body).toMatchObject({ learned: 60, remembered: 0 });
  expect((await model.learn(second)).body.duplicates).toEqual(second.ids);
  expect((await model.correct(second.ids, second.labels)).body.duplicates).toEqual(second.ids);
  await expectSameModel(model, trainedOn(LINEAR, [first, second]));
  expect((await model.restore(version)).body).toMatchObject({ learned: 30, remembered: 30 });
});

test.each([false, true])("a restore undoes a wrongly dated batch; good events came after it: %s", async (goesOn) => {
  const model = await createdOn(server, `dated-${goesOn}`, { ...CARDS, feedback: { defaultLabel: "fine" } });
  const { rows, ids } = events(0);
  await model.predict({ rows, ids });
  const [{ time }, { body }] = [await model.status(), await model.keep()];
  await model.predict({ rows: events(1).rows.map((row) => ({ ...row, at: row.at.replace("2026", "2027") })) });
  if (goesOn) await model.predict({ rows: events(2).rows });
  expect(await model.status()).toMatchObject({ learned: EVENTS, remembered: 0 });
  expect((await model.restore(body.version)).body).toMatchObject({ learned: 0, remembered: EVENTS, time });
  await model.predict({ rows: events(3).rows });
  expect(await model.status()).toMatchObject({ learned: 0, remembered: EVENTS });
});
