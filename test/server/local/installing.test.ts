import { beforeAll, expect, test } from "vitest";
import { EventClassifier } from "../../../src/events/index.js";
import { type Running, startServer } from "../running.js";
import { batch, trainedOn } from "./batches.js";
import { CARDS, EVENTS, events, expectSameEvents, labelOnBoth, scoreOnBoth } from "./events.js";
import { createdOn, expectSameModel, LINEAR, modelOn, restart } from "./models.js";

let server: Running;

beforeAll(async () => {
  server = await startServer();
});

/** Its first two batches have their labels, and the third waits. */
function trainedElsewhere() {
  const library = new EventClassifier({ ...CARDS, feedback: { maxRows: 500 } });
  for (const number of [0, 1, 2]) {
    const { rows, ids, labels } = events(number);
    library.scoreMany(rows, { ids });
    if (number < 2) library.labelMany(ids, labels);
  }
  return library;
}

test("an EventClassifier's save brings its settings, history, waiting events and ids, across a kill", async () => {
  const library = trainedElsewhere();
  const { status, body } = await modelOn(server).install(library);
  expect([status, body]).toMatchObject([201, { remembered: EVENTS, feedback: { maxRows: 500 } }]);
  await scoreOnBoth(modelOn(server), library, 3);

  ({ server } = await restart(server));
  const model = modelOn(server);
  expect((await model.feedback(events(0).ids, events(0).labels)).body.duplicates).toEqual(events(0).ids);
  for (const number of [2, 3]) await labelOnBoth(model, library, number);
  await expectSameEvents(model, library);
});

test("over a model of another kind, learned ids stay and the rows that waited are dropped", async () => {
  const model = await createdOn(server, "kinds");
  const [learned, waiting] = [batch(50, 20), batch(51, 20)];
  await model.learn(learned);
  await model.predict({ rows: waiting.rows, ids: waiting.ids });

  const library = trainedElsewhere();
  expect((await model.install(library)).body).toMatchObject({ remembered: EVENTS, feedback: { maxRows: 100_000 } });
  const { body } = await model.feedback([...learned.ids, ...waiting.ids], [...learned.labels, ...waiting.labels]);
  expect(body).toEqual({ accepted: 0, duplicates: learned.ids, unknown: waiting.ids });
  await labelOnBoth(model, library, 2);
  await scoreOnBoth(model, library, 3);
  await expectSameEvents(model, library);

  expect((await model.install(trainedOn(LINEAR, [learned]))).body.remembered).toBe(0);
  expect((await model.learn(learned)).body.duplicates).toEqual(learned.ids);
  await model.predict({ rows: waiting.rows, ids: waiting.ids });
  await model.feedback(waiting.ids, waiting.labels);
  await expectSameModel(model, trainedOn(LINEAR, [learned, waiting]));
});

test("a model's own snapshot, installed again, goes on with the events that wait", async () => {
  const model = modelOn(server, "own");
  const library = trainedElsewhere();
  await model.install(library);
  expect((await model.install(EventClassifier.load(await model.snapshot()))).body.remembered).toBe(EVENTS);
  await labelOnBoth(model, library, 2);
  await expectSameEvents(model, library);
});
