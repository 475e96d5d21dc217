import { expect, test } from "vitest";
import { LabelLog } from "../../../src/server/kafka/serving/label-log.js";
import { SERVER_LIMITS } from "../../../src/server/limits.js";
import { topicsOf } from "./stored.js";

const ordersOf = (count) => ({
  labels: { type: "feedback", ids: Array(count).fill(1), labels: Array(count).fill(1) },
  scored: { type: "remember", rows: Array(count).fill({}) },
});

test.for([
  ["labels", "scored"],
  ["scored", "labels"],
])("%s rows that wait for Kafka refuse more of their own kind only", async ([full, spared]) => {
  let answer: (offset: number) => void;
  const answered = new Promise((resolve) => {
    answer = resolve;
  });
  const log = new LabelLog(topicsOf(2 ** 20), () => answered, { isReachable: true });
  const waiting = log.append("m", ordersOf(SERVER_LIMITS.waitingRows)[full]);
  await expect(log.append("m", ordersOf(1)[full])).rejects.toThrow("writing to Kafka is 50000 rows behind");
  const taken = Promise.all([waiting, log.append("m", ordersOf(1)[spared])]);
  answer(6);
  expect(await taken).toEqual([7, 7]);
});
