import { describe, expect, it } from "vitest";
import { DISGUISES, type Disguise, disguise } from "../../bench/disguises/rewrites.js";
import { recallsOf, trialOf } from "../../bench/disguises/trial.js";

const SPAM = "Claim your FREE cash prize on 0871";
const HAM = ["see you at home"];
const rewrite = (name: Disguise, text = SPAM, seed = 1): string => disguise(name, [text], HAM, seed)[0];

describe("disguises", () => {
  it("differ from each other, and depend on the seed alone", () => {
    const texts = DISGUISES.map((name) => rewrite(name));
    expect(new Set(texts).size).toBe(DISGUISES.length);
    expect(DISGUISES.map((name) => rewrite(name))).toEqual(texts);
    expect(rewrite("junk words appended", SPAM, 2)).not.toBe(rewrite("junk words appended"));
  });

  it.each<[Disguise, string]>([
    ["Cyrillic look-alikes", "fr\u0435\u0435 \u0441\u0430\u0455h"],
    ["small capitals", "ꜰʀᴇᴇ ᴄᴀꜱʜ"],
    ["spaces between letters", "f r e e  c a s h"],
    ["swapped letters", "fere csah"],
    ["dropped vowels", "fr csh"],
    ["words split in two", "fr ee ca sh"],
  ])("write %s", (name, expected) => {
    expect(rewrite(name, "free cash")).toBe(expected);
  });

  it.each<Disguise>(["mathematical bold", "full width", "circled letters"])("keep the letters in %s", (name) => {
    expect(rewrite(name)).not.toMatch(/\w/);
    expect(rewrite(name).normalize("NFKC")).toBe(SPAM);
  });
});

describe("a trial of disguises", () => {
  it("leaves the ham plain, and pads only with ham that was learned", () => {
    const texts = ["early", "offer", "early", "offer", "early", "late", "prize"];
    const labels = ["ham", "spam", "ham", "spam", "ham", "ham", "spam"];
    const { learned, scored } = trialOf({ rows: texts.map((text) => ({ text })), labels });
    expect(learned).toEqual(texts.slice(0, 5));
    expect(scored.slice(0, 2)).toEqual(["late", "prize"]);
    expect(scored[1 + DISGUISES.indexOf("ham words appended")]).toBe(`prize${" early".repeat(30)}`);
  });

  it("refuses other classes", () => {
    expect(() => trialOf({ rows: [{ text: "wheat" }], labels: ["grain"] })).toThrow('"ham" and "spam"');
  });

  it("allows 2 false alarms in 400, and counts a tie as a miss", () => {
    const ham = Array.from({ length: 400 }, (_, i) => i);
    const scores = Float64Array.from([...ham, ...DISGUISES.flatMap((_, i) => (i === 1 ? [397, 0] : [397, 397.5]))]);
    expect(recallsOf({ hamCount: 400, spamCount: 2 }, scores).slice(0, 3)).toEqual([0.5, 0, 0.5]);
  });
});
