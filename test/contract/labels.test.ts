import { expect, test } from "vitest";
import { expectAsGood, expectFilters, marginsFor } from "../labels/expectations.js";
import { learn } from "../labels/learn.js";
import { averagePrecision } from "../labels/measures.js";
import { filtering, MISHAPS, messages } from "../labels/messages.js";
import { BATCHES, CLOCKS, paymentDays, replay } from "../labels/payment-days.js";
import { expectSound } from "./expectations.js";
import { CORE, forEachLearner } from "./learners.js";
import { noisy, seeded } from "./streams.js";

/**
 * Which learners are held to the right result in each case. The others must stay sound. The papers' learners keep to
 * their papers, and docs/learners.md says what each learner fails. The same cases are run for `auto` in test/labels,
 * and cost too much to run twice.
 */
// biome-ignore format: a table
const HELD = {
  "a weekday as a word":       ["auto", "boost"],
  "a row counter":             ["auto", "linear", "boost"],
  "after each day's others":   ["auto", "linear", "boost", "naive-bayes"],
  "before each day's others":  ["auto", "linear", "boost", "naive-bayes"],
  "once a week":               ["auto", "linear", "boost"],
  "all spam, then all ham":    ["auto", "boost", "naive-bayes", "cfim"],
  "all ham, then all spam":    ["auto", "linear", "naive-bayes", "huwrs-ip", "huwrs"],
  "30 spam sent again as ham": ["auto", "linear", "boost", "naive-bayes"],
  "30 ham sent again as spam": ["auto", "linear", "boost", "naive-bayes"],
};

/** The default, which the cases were measured with. */
const chunkSize = 500;
const LONG = { dayCount: 12 };
/** Soundness shows on less: a week and a day, with a few frauds. */
const SHORT = { dayCount: 8, perDay: 250 };

const seen = messages(4_000);
const unseen = messages(2_000, 999);

/** One rare row in nine lies among the common ones. */
function onePercent(count, seed) {
  const random = seeded(seed);
  const labels = Array.from({ length: count }, () => (random() < 0.01 ? "rare" : "common"));
  return { rows: labels.map((label) => noisy(label === "rare" ? 2 : 0, random)), labels };
}

for (const learner of CORE) {
  const cases = (names) =>
    Object.keys(HELD)
      .filter((name) => name in names)
      .map((name) => {
        const isHeld = HELD[name].includes(learner[0]);
        return { name, isHeld, verb: isHeld ? "does well" : "stays sound" };
      });

  forEachLearner(
    ({ create, train }) => {
      test("ranks a class of 1% well", () => {
        const { rows, labels } = onePercent(5_000, 999);
        const outcomes = train(onePercent(8_000, 1), { chunkSize })
          .predictMany(rows)
          .map(({ probabilities }, row) => ({ probability: probabilities.rare, isRare: labels[row] === "rare" }));
        // Chance gives 0.01. A tree of `huwrs` sees only the five or so rare rows of one chunk: 0.24 to 0.54 by seed.
        expect(averagePrecision(outcomes)).toBeGreaterThan(learner[0] === "huwrs" ? 0.2 : 0.75);
      });

      if (learner[0] === "auto") return;

      let plain: ReturnType<typeof replay>;
      for (const { name, isHeld, verb } of cases({ ...CLOCKS, ...BATCHES })) {
        test(`${verb} with ${name in CLOCKS ? name : `rare labels that come ${name}`}`, () => {
          const days = paymentDays({ clock: CLOCKS[name], ...(isHeld ? LONG : SHORT) });
          const model = create({ chunkSize });
          const result = replay(model, days, { labelsOf: BATCHES[name], observes: !isHeld });
          expectSound(
            model,
            days
              .at(-1)
              .slice(0, 200)
              .map(({ row }) => row),
          );
          if (!isHeld) return;
          plain ??= replay(create({ chunkSize }), paymentDays(LONG));
          expectAsGood(result, plain, marginsFor(name));
        });
      }

      for (const { name, isHeld, verb } of cases(MISHAPS)) {
        test(`${verb} with ${name}`, () => {
          const model = create({ chunkSize });
          learn(model, MISHAPS[name](isHeld ? seen : seen.slice(0, 1_000)));
          // Thirty labels do not fill a chunk, and most learners would never see them.
          model.flush();
          expectSound(
            model,
            unseen.slice(0, 200).map(({ row }) => row),
          );
          if (isHeld) expectFilters(filtering(model, unseen));
        });
      }
    },
    [learner],
  );
}
