import { scheduleOf } from "../label-schedule.js";
import { withWorkspace } from "../peers/driver.js";
import { inputOf } from "../peers/input.js";
import { loadStream, type Stream } from "../suite.js";
import { type Goal, keyOf, type Rates } from "./goals.js";
import { ROUNDS } from "./rules.js";
import { timeOurs, timeRival } from "./timings.js";

/** Times each tool once a round, however many goals name it. Taking turns keeps a busy spell from favouring a side. */
export async function runRounds(goals: readonly Goal[], streams: readonly Stream[], cap: number): Promise<Rates> {
  const rates: Rates = new Map();
  for (const stream of streams) {
    const loaded = { ...stream, ...(await loadStream(stream)) };
    withWorkspace(inputOf(loaded, scheduleOf("prompt", loaded.labels, stream.chunk)), (workspace) => {
      const timings = new Map<string, () => number>();
      for (const goal of goals.filter((each) => each.stream === stream.name)) {
        timings.set(keyOf(goal, goal.learner), () => timeOurs(goal, stream));
        for (const rival of goal.rivals)
          timings.set(keyOf(goal, rival), () => timeRival(goal, rival, stream, workspace, cap));
      }
      for (let round = 1; round <= ROUNDS; round++) {
        for (const [key, time] of timings) {
          const rate = time();
          console.error(`round ${round}, ${key}: ${Math.round(rate)} rows a second`);
          rates.set(key, [...(rates.get(key) ?? []), rate]);
        }
      }
    });
  }
  return rates;
}
