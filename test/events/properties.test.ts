import { expect, test } from "vitest";
import { START_REPLAY } from "../../src/events/replay-port.js";
import { forAllScripts, give, giveAtOnce, giveEach, stateOf } from "./scripts.js";

const other = (label) => (label === "fine" ? "fraud" : "fine");

test("the scripts reach every rule", () => {
  const reached = new Set();
  forAllScripts(({ options, commands }, open) => {
    const model = open();
    for (const result of giveEach(model, commands)) if (typeof result === "string") reached.add(result);
    const status = model.status();
    for (const count of ["expired", "evicted", "chunks"]) if (status[count] > 0) reached.add(count);
    if (status.entities === options.maxEntities) reached.add("full");
    expect(Math.max(status.waiting, status.correctable)).toBeLessThanOrEqual(options.feedback.maxRows);
    expect(status.entities).toBeLessThanOrEqual(options.maxEntities);
  });
  expect(reached).toEqual(
    new Set(["learned", "corrected", "duplicate", "unknown", "expired", "evicted", "chunks", "full"]),
  );
});

test("changing labels that are still to come, or that find no event, changes no prediction", () => {
  forAllScripts(({ commands, cut }, open) => {
    const results = giveEach(open(), commands);
    const isChanged = ({ kind }, at) => kind === "label" && (at >= cut || results[at] === "unknown");
    const changed = commands.map((command, at) =>
      isChanged(command, at) ? { ...command, label: other(command.label) } : command,
    );
    const arrival = commands.findIndex((command, at) => isChanged(command, at) && results[at] !== "unknown");
    const end = arrival < 0 ? commands.length : arrival;
    expect(giveEach(open(), changed).slice(0, end)).toEqual(results.slice(0, end));
  });
});

// A replay is handed each label with its event, so here there is something to leak.
test("in a replay, changing a label changes no prediction before it is due", () => {
  const rows = 7;
  forAllScripts(({ commands, cut }, open) => {
    const events = commands.flatMap(({ event }) => event ?? []);
    const labels = events.map(({ amount }) => (amount > 70 ? "fraud" : "fine"));
    const first = cut % (events.length + 1);
    const changed = labels.map((label, row) => (row < first ? label : other(label)));
    const [before, after] = [labels, changed].map((given) => {
      const { predictions } = open()[START_REPLAY]({ rows }).push(events, given);
      return predictions.slice(0, first + rows + 1);
    });
    expect(after).toEqual(before);
  });
});

test("saving and loading at any command changes nothing", () => {
  forAllScripts(({ commands, cut }, open) => {
    const steady = open();
    let reloaded = open();
    commands.forEach((command, at) => {
      if (at % 40 === cut % 40) {
        reloaded = open(reloaded.save());
        expect(stateOf(reloaded), `state before command ${at}`).toEqual(stateOf(steady));
      }
      expect(give(reloaded, command), `command ${at}`).toEqual(give(steady, command));
    });
    expect(stateOf(reloaded)).toEqual(stateOf(steady));
  });
});

test("batches give what single calls give", () => {
  forAllScripts(({ batches }, open) => {
    const [single, batched] = [open(), open()];
    for (const batch of batches) expect(giveAtOnce(batched, batch)).toEqual(giveEach(single, batch));
    expect(stateOf(batched)).toEqual(stateOf(single));
  });
});

test("predict and explain give what score will, and change nothing", () => {
  forAllScripts(({ commands }, open) => {
    const [plain, asked] = [open(), open()];
    commands.forEach((command, at) => {
      const { event } = command;
      const result = give(plain, command);
      if (event !== undefined) {
        asked.predict({ ...event, card: "unseen", novelty: 1, note: "never scored" });
        expect(asked.predict(event), `command ${at}`).toEqual(result);
        if (at % 10 === 0) expect(asked.explain(event)).toEqual({ ...result, reasons: expect.any(Array) });
      }
      expect(give(asked, command), `command ${at}`).toEqual(result);
    });
    expect(stateOf(asked)).toEqual(stateOf(plain));
  });
});
