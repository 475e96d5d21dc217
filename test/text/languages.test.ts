import { describe, expect, onTestFinished, test } from "vitest";
import { Classifier } from "../../src/index.js";
import { BY_ORDER, BY_WORDS, messagesIn } from "./languages.js";

// The other learners read the same words as naive Bayes, and `auto` reads pieces through `linear`.
describe.each([
  ["linear", { ...BY_WORDS, ...BY_ORDER }],
  ["naive-bayes", BY_WORDS],
] as const)("%s", (learner, languages) => {
  test.each(Object.entries(languages))("tells messages apart by: %s", (_name, language) => {
    const model = new Classifier({ learner, chunkSize: 200, fields: { text: "text" } });
    onTestFinished(() => model.dispose());
    const [learned, probe] = [messagesIn(language, 600, 1), messagesIn(language, 150, 2)];
    model.learnMany(learned.rows, learned.labels);
    const right = model.predictMany(probe.rows).filter(({ label }, row) => label === probe.labels[row]);
    expect(right.length / probe.rows.length).toBeGreaterThan(0.95);
  });
});
