import { expect, onTestFinished, test, vi } from "vitest";
import { EventClassifier } from "../../../src/events/index.js";
import { Replica, ScoredBatch } from "../../../src/server/engine/replica.js";
import { DEFAULT_FEEDBACK } from "../../../src/server/limits.js";
import { cardEvents, OPTIONS } from "./payments.js";

test("without `time`, a dry run after a pause reads history as of now, as a real one does", () => {
  const model = new EventClassifier({ ...OPTIONS, entities: ["card"] });
  const { rows, labels, ids } = cardEvents(200);
  for (const { at, ...row } of rows) {
    const id = ids.shift();
    model.advance(at);
    model.score(row, { id });
    model.label(id, labels[id]);
  }
  const replica = new Replica().load({ since: 0, feedback: DEFAULT_FEEDBACK }, model.save({ predictOnly: true }), 0);
  vi.setSystemTime(model.status().time + 86_400_000);
  onTestFinished(() => vi.useRealTimers());
  const next = [{ card: "c4", amount: 1 }];
  const dry = replica.predict(next, true);
  expect(dry).toEqual(replica.score(next, undefined, true, new ScoredBatch(0)));
  expect(dry[0]).not.toEqual(model.explain(next[0]));
});
