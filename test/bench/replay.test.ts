import { describe, expect, it, vi } from "vitest";
import { smogStream } from "../../bench/derived/smog.js";
import { REGIMES, scheduleOf } from "../../bench/label-schedule.js";
import { inputOf } from "../../bench/peers/input.js";
import { scoreRun } from "../../bench/peers/score.js";
import { replay } from "../../bench/replay.js";
import { evaluate } from "../../src/evaluate/index.js";
import { Classifier } from "../../src/index.js";

const CHUNK = 110;
const stream = smogStream({ seed: 1, rareShare: 0.1, outages: 0 });

describe("a run under a schedule", () => {
  it.each([
    ["prompt", 0],
    ["delayed", 10 * CHUNK],
  ] as const)("scores our learner with %s labels as `evaluate` does with a delay of %i", async (regime, delay) => {
    const models = [1, 2].map(() => new Classifier({ learner: "linear", chunkSize: CHUNK }));
    const [expected] = await evaluate([stream], [models[0]], { delay });
    const { metrics } = replay(models[1], stream, scheduleOf(regime, stream.labels, CHUNK));
    for (const model of models) model.dispose();
    expect(metrics).toEqual(expected.metrics);
  });

  it.each([true, false])("gives an immediate label right after its own row's prediction (observing: %s)", (observe) => {
    const model = new Classifier({ learner: "linear", chunkSize: CHUNK });
    const part = { rows: stream.rows.slice(0, 2 * CHUNK + 5), labels: stream.labels.slice(0, 2 * CHUNK + 5) };
    const predictMany = model.predictMany.bind(model);
    const learnedBefore: number[] = [];
    vi.spyOn(model, "predictMany").mockImplementation((rows) => {
      learnedBefore.push(model.status().learned);
      return predictMany(rows);
    });
    const [learned, observed] = [vi.spyOn(model, "learnMany"), vi.spyOn(model, "observe")];
    replay(model, part, scheduleOf("immediate", part.labels, CHUNK), observe);
    model.dispose();
    expect(learnedBefore).toEqual([...part.rows.keys()].slice(CHUNK));
    expect(learned.mock.calls.flatMap(([rows]) => rows)).toEqual(part.rows);
    expect(learned.mock.calls.flatMap(([, labels]) => labels)).toEqual(part.labels);
    expect(observed).toHaveBeenCalledTimes(observe ? CHUNK + 5 : 0);
  });

  it.each(REGIMES)("tells a driver of the same %s arrivals, and matches its answers to their rows", (regime) => {
    const schedule = scheduleOf(regime, stream.labels, CHUNK);
    const input = inputOf({ name: "smog", kind: "table", chunk: CHUNK, ...stream }, schedule);
    const [rows, offsets] = ["arrivals.i32", "arrival-offsets.i32"].map((name) => input.files[name] as Int32Array);
    const told = Array.from(offsets.subarray(1), (end, chunk) => [...rows.subarray(offsets[chunk], end)]);
    expect(told).toEqual(schedule.arrivals);

    const scored = [...input.labels.indices.subarray(schedule.firstScored * CHUNK)];
    const predictions = Float64Array.from(scored.flatMap((truth) => [truth, 1 - truth, truth]));
    const figures = scoreRun({ predictions, chunks: told.length, seconds: 1 }, input);
    expect(figures).toMatchObject({ kappa: 1, thresholdKappa: 1, averagePrecision: 1, reached: 1 });
  });
});
