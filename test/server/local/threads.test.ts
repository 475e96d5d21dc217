import { expect, test } from "vitest";
import { startServer } from "../running.js";
import { batch, trainedOn } from "./batches.js";
import { createdOn, expectSameModel, LINEAR, modelOn, restart } from "./models.js";

const MODELS = [LINEAR, { learner: "naive-bayes" }, { ...LINEAR, chunkSize: 50 }];

test("models learn side by side as each would alone, on two threads and then on one", async () => {
  let server = await startServer({ flags: ["--threads", "2"] });
  const sent = MODELS.map(() => []);
  const learnSideBySide = () =>
    Promise.all(
      MODELS.map(async (options, place) => {
        const model = modelOn(server, `m${place}`);
        for (let round = 0; round < 4; round++) {
          sent[place].push(batch(100 * place + sent[place].length, 60));
          expect((await model.learn(sent[place].at(-1))).body.accepted).toBe(60);
          // The threads' checkpoints then meet the writes to the logs.
          if (round === 1) expect((await model.keep()).status).toBe(201);
        }
        await expectSameModel(model, trainedOn(options, sent[place]));
      }),
    );
  await Promise.all(MODELS.map((options, place) => createdOn(server, `m${place}`, options)));
  await learnSideBySide();
  ({ server } = await restart(server, "SIGKILL", ["--threads", "1"]));
  await learnSideBySide();
});
