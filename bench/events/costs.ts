import { Classifier } from "../../src/index.js";
import { firstRows, type Log } from "./logs.js";
import { cpuSecondsOf } from "./measures.js";
import { BATCH_EVENTS, modelFor, replayTo, runOurs } from "./ours.js";
import { withBusyEntity } from "./variants.js";

/** A cost for each event needs no more of a log than this. */
const MOST_ROWS = 100_000;
const TIMED_SHARE = 0.2;
const SINGLE_CALL_ROUNDS = 10;
const REPLAY_ROUNDS = 3;

/** Microseconds of CPU for one `score` with an id, and for one `predict` of a default `Classifier`. Both are trained. */
export function singleCallCosts(whole: Log): number[] {
  const log = firstRows(whole, MOST_ROWS);
  const { events, labels, entities, positive } = log;
  const calls = Math.floor((TIMED_SHARE * events.length) / (SINGLE_CALL_ROUNDS + 1));
  const trained = events.length - calls * (SINGLE_CALL_ROUNDS + 1);

  const model = modelFor(log);
  replayTo(model, firstRows(log, trained));
  // As text, the time would make `predict` dearer and the ratio kinder.
  const rows = events.map(({ [log.time]: _, ...row }) => row);
  const plain = new Classifier({ positive, fields: Object.fromEntries(entities.map((name) => [name, "category"])) });
  for (let start = 0; start < trained; start += BATCH_EVENTS) {
    const end = Math.min(trained, start + BATCH_EVENTS);
    plain.learnMany(rows.slice(start, end), labels.slice(start, end));
  }

  const timed = (call: (row: number) => void) => (round: number) =>
    cpuSecondsOf(() => {
      for (let row = trained + round * calls; row < trained + (round + 1) * calls; row++) call(row);
    });
  const sides = [timed((row) => model.score(events[row], { id: row })), timed((row) => plain.predict(rows[row]))];
  const seconds = takeTurns(sides, SINGLE_CALL_ROUNDS);
  model.dispose();
  plain.dispose();
  return seconds.map((each) => (1e6 * each) / calls);
}

/** Microseconds of CPU for each event of a replay: with one entity on half of the events, and with even entities. */
export function busyEntityCosts(whole: Log): number[] {
  const log = firstRows(whole, MOST_ROWS);
  const sides = [0.5, 0].map((share) => withBusyEntity(log, share)).map((each) => () => runOurs(each, 1).cpuSeconds);
  return takeTurns(sides, REPLAY_ROUNDS).map((each) => (1e6 * each) / log.events.length);
}

/** Each side's mean, after a round to warm up. Taking turns keeps a busy spell from favouring a side. */
function takeTurns(sides: readonly ((round: number) => number)[], rounds: number): number[] {
  const means = sides.map(() => 0);
  for (const side of sides) side(0);
  for (let round = 1; round <= rounds; round++) {
    for (const [index, side] of sides.entries()) means[index] += side(round) / rounds;
  }
  return means;
}
