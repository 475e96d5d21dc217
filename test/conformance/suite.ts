import { test } from "vitest";
import { SCRIPTS } from "./scripts.js";
import { Library, Served } from "./subjects.js";

/** Gives every script to the library and to these servers. They run together, and so share Kafka's checkpoints. */
export function testConformance(servers) {
  test.concurrent.for(SCRIPTS)("$name", async ({ name, options, steps, probes, shows }, { expect }) => {
    const library = new Library(options);
    const served = new Served(servers, `/v1/models/conformance-${name}`, options);
    await served.create();
    const seen = new Set();
    const note = (results) => {
      for (const [what, value] of Object.entries(results)) {
        if (what === "refused" || value > 0 || value?.length > 0) seen.add(what);
      }
    };
    for (const [at, step] of steps.entries()) {
      const expected = library.take(step);
      const reply = await served.take(step);
      const where = `step ${at}, ${step.type}`;
      // On Kafka a slow trainer leaves a reply without its outcomes. The counts still show them.
      if (!reply.pending) expect(reply, where).toEqual({ ...expected, ...step.onServer });
      if (step.onServer) expect(expected, where).not.toMatchObject(step.onServer);
      expect(await served.counts(), where).toEqual(library.counts());
      note(expected);
    }
    note(library.model.status());
    expect([...seen]).toEqual(expect.arrayContaining(shows));

    const snapshot = await served.snapshot();
    const predictionsOf = (model) => probes.map((row) => model.predict(row));
    expect(predictionsOf(snapshot)).toEqual(predictionsOf(library.model));
    const distinct = new Set(predictionsOf(snapshot).map((prediction) => JSON.stringify(prediction)));
    expect(distinct.size, "the model has learned something").toBeGreaterThan(1);
    for (const model of [snapshot, library.model]) model.dispose();
  });
}
