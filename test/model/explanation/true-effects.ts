import { expect } from "vitest";
import { stream } from "../../contract/streams.js";

const WORDS = [
  ["lunch", "today", "see", "you", "call", "now"],
  ["prize", "cash", "win", "café", "call", "now"],
];

export const SPAM = "Win CASH, see Café: win prize now!";

/** Each puts a text, and perhaps a category, into a row. */
export const FORMS = [
  ["a bare string", (text) => text, {}],
  ["an undeclared string", (body, land = "NL") => ({ body, land }), {}],
  ["declared text", (body, land = "NL") => ({ body, land }), { body: "text", land: "category" }],
  ["arrays", (body, land = "NL") => ({ body: body.split(":"), land: [land, "EU"] }), { body: "text" }],
  ["a nested row", (body, land = "NL") => ({ mail: { parts: [{ body }] }, land, size: 3 }), {}],
];

export function messages() {
  const message = (index, random) =>
    Array.from({ length: 3 }, () => WORDS[random() < 0.1 ? 1 - index : index][Math.floor(random() * 6)]).join(" ");
  const { rows, labels } = stream(message, 300);
  return { texts: rows, labels: labels.map((label) => (label === "rare" ? "spam" : "ham")) };
}

export function logOdds(model, row, label) {
  const { [label]: own, ...others } = model.predict(row).probabilities;
  return Math.log((own + 1e-38) / (Object.values(others)[0] + 1e-38));
}

/** Takes out each word and category that has a reason, as a user would. */
export function expectTrueEffects(model, rowOf) {
  let checked = 0;
  for (const text of [SPAM, "Lunch TODAY: prize, lunch", "cash: see you"]) {
    const { label, reasons } = model.explain(rowOf(text), { limit: 100 });
    for (const { kind, value, effect, method } of reasons) {
      if (method !== undefined || (kind !== "word" && value !== "NL")) continue;
      const rest = kind === "word" ? rowOf(text.replace(new RegExp(value, "gi"), "")) : rowOf(text, null);
      if (kind === "word") expect(text).toContain(value);
      expect(effect).toBeCloseTo(logOdds(model, rowOf(text), label) - logOdds(model, rest, label), 4);
      checked++;
    }
  }
  expect(checked).toBeGreaterThan(0);
}
