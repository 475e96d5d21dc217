import { seeded } from "../contract/streams.js";
import { averagePrecision, mean } from "./measures.js";

const SPAM_SHARE = 0.13;
const WORDS = 3_000;
/** The share of a message's words that are drawn as in the other class. */
const BORROWED = { ham: 0.03, spam: 0.3 };

/**
 * Short messages, as `{ row, label }`. Both classes draw on one vocabulary by Zipf's law, but rank it differently, and
 * spam is written partly in ham's words. No word is proof of a class, and many are seen only once.
 */
export function messages(count, seed = 1) {
  const random = seeded(seed);
  const word = (label) => {
    const rank = Math.floor(WORDS ** random());
    const isSpammy = (label === "spam") !== random() < BORROWED[label];
    return `w${isSpammy ? (rank * 7 + 200) % WORDS : rank}`;
  };
  return Array.from({ length: count }, () => {
    const label = random() < SPAM_SHARE ? "spam" : "ham";
    const length = (label === "spam" ? 16 : 4) + Math.floor(random() * 16);
    return { row: Array.from({ length }, () => word(label)).join(" "), label };
  });
}

export const only = (wanted, examples) => examples.filter(({ label }) => label === wanted);
const relabel = (label, examples) => examples.map(({ row }) => ({ row, label }));

/** Each turns messages in time order into the labels that a model is given. */
export const MISHAPS = {
  "all spam, then all ham": (all) => [...only("spam", all), ...only("ham", all)],
  "all ham, then all spam": (all) => [...only("ham", all), ...only("spam", all)],
  "30 spam sent again as ham": (all) => [...all, ...relabel("ham", only("spam", all).slice(0, 30))],
  "30 ham sent again as spam": (all) => [...all, ...relabel("spam", only("ham", all).slice(0, 30))],
};

export function filtering(model, examples) {
  const outcomes = model.predictMany(examples.map(({ row }) => row)).map(({ label, probabilities }, index) => ({
    probability: probabilities.spam,
    isFlagged: label === "spam",
    isRare: examples[index].label === "spam",
  }));
  const flagged = (isSpam) =>
    mean(
      outcomes.filter(({ isRare }) => isRare === isSpam),
      "isFlagged",
    );
  return {
    recall: flagged(true),
    falseAlarms: flagged(false),
    averagePrecision: averagePrecision(outcomes),
    meanProbability: mean(outcomes, "probability"),
  };
}
