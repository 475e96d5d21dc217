import { expect, test } from "vitest";
import { EventClassifier } from "../../../src/events/index.js";
import { batch, flipped, PROBE } from "./batches.js";
import { CARDS, EVENTS, events, expectSameEvents, labelOnBoth, scoreOnBoth } from "./events.js";
import { LINEAR, modelOn, restart, startWithModel } from "./models.js";

test("history and corrections survive kill -9, from a checkpoint and from the log alike", async () => {
  let { server, model } = await startWithModel(CARDS);
  const [library, plain] = [new EventClassifier(CARDS), new EventClassifier(LINEAR)];
  await modelOn(server, "plain").create();
  const correct = async (from: number, to: number) => {
    const [ids, labels] = [events(0).ids.slice(from, to), flipped(events(0).labels.slice(from, to))];
    for (const [name, each] of Object.entries({ m: library, plain })) {
      each.labelMany(ids, labels);
      expect((await modelOn(server, name).correct(ids, labels)).body.corrected).toEqual(ids);
    }
  };
  const { rows, ids, labels } = batch(0, EVENTS);
  plain.scoreMany(rows, { ids });
  await modelOn(server, "plain").predict({ rows, ids });
  await labelOnBoth(modelOn(server, "plain"), plain, 0);

  for (let number = 0; number < 6; number++) {
    await scoreOnBoth(model, library, number);
    if (number > 0) await labelOnBoth(model, library, number - 1);
    if (number > 0) await correct(3 * number, 3 * number + 3);
    // It writes a checkpoint.
    if (number === 2) for (const name of ["m", "plain"]) await modelOn(server, name).keep();
    if (number !== 3) continue;
    // Events without ids are history too.
    const last = events(3).rows.slice(-5);
    library.scoreMany(last);
    await model.predict({ rows: last });
    ({ server, model } = await restart(server));
  }

  ({ server, model } = await restart(server));
  await expectSameEvents(model, library);
  expect((await model.status()).remembered).toBe(EVENTS);
  const served = (await modelOn(server, "plain").predict({ rows: PROBE, dryRun: true })).body.predictions;
  expect(served).toEqual(PROBE.map((row) => plain.predict(row)));
  // A correction that is sent again is not learned again.
  expect((await model.correct([ids[3]], flipped([labels[3]]))).body.duplicates).toEqual([ids[3]]);
});
