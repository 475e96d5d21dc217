import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { create, DAY, load } from "../events/models.js";
import { split } from "./layout.js";

const directory = new URL("fixtures/events/", import.meta.url);
const stems = readdirSync(directory).flatMap((name) => (name.endsWith(".json") ? [name.slice(0, -5)] : []));
const read = (name) => readFileSync(new URL(name, directory));

test("there are fixtures in the current format", () => {
  expect(stems, "run: npx tsx scripts/write-fixtures.ts").toContain(`payments.v${split(create().save()).version}`);
});

describe.each(stems)("%s", (stem) => {
  const { status, ids, events, predictions } = JSON.parse(read(`${stem}.json`).toString());

  test.each(["full", "predict-only"])("the %s save predicts as it did when it was written", (form) => {
    const model = load(read(`${stem}.${form}.skew`));
    expect(model.status()).toMatchObject(form === "full" ? status : { ...status, waiting: 0, correctable: 0 });
    // A faster kernel may add in another order.
    const near = (probabilities) =>
      Object.fromEntries(Object.entries(probabilities).map(([name, share]) => [name, expect.closeTo(share, 5)]));
    expect(events.map((event) => model.predict(event))).toEqual(
      predictions.map(({ label, probabilities }) => ({ label, probabilities: near(probabilities) })),
    );
  });

  test("the full save's events still take labels, corrections and their default", () => {
    const model = load(read(`${stem}.full.skew`));
    expect(model.labelMany([ids.waiting, ids.labelled], ["spam", "spam"])).toEqual(["learned", "corrected"]);
    model.advance(status.time + 1000 * DAY);
    expect(model.status()).toMatchObject({ waiting: 0, learned: status.scored });
  });
});
