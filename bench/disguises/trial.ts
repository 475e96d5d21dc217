import { Random } from "../../src/math/random.js";
import type { StreamRows } from "../suite.js";
import { DISGUISES, disguise } from "./rewrites.js";

/** What every tool is given. */
export interface Trial {
  readonly learned: readonly string[];
  readonly labels: readonly string[];
  /** The plain ham, and then the spam once for each disguise. */
  readonly scored: readonly string[];
  readonly hamCount: number;
  readonly spamCount: number;
}

/** The first 4,000 of the SMS corpus. */
const LEARNED_SHARE = 4000 / 5574;
/** These two bound the cost of the peers' character n-grams. A text is cut before it is disguised. */
const MAX_CHARACTERS = 1000;
const MAX_SPAM = 500;
export const FALSE_ALARMS = 0.005;

export function trialOf({ rows, labels }: StreamRows): Trial {
  const texts = rows.map((row) => [...Object.values(row).join("\n")].slice(0, MAX_CHARACTERS).join(""));
  const split = Math.round(LEARNED_SHARE * texts.length);
  const textsOf = (label: string, from: number, to?: number): string[] =>
    texts.slice(from, to).filter((_, i) => labels[from + i] === label);
  const learnedHam = textsOf("ham", 0, split);
  const ham = textsOf("ham", split);
  const spam = new Random(1).sample(textsOf("spam", split), MAX_SPAM);
  if (ham.length === 0 || spam.length === 0 || labels.some((label) => label !== "ham" && label !== "spam"))
    throw new Error('--disguises needs a stream of "ham" and "spam" alone, with both in its last part');
  return {
    learned: texts.slice(0, split),
    labels: labels.slice(0, split),
    scored: [...ham, ...DISGUISES.flatMap((name) => disguise(name, spam, learnedHam))],
    hamCount: ham.length,
    spamCount: spam.length,
  };
}

/** The recall under each disguise, at the lowest threshold that keeps to the false alarms. A tie with it is a miss. */
export function recallsOf(
  { hamCount, spamCount }: Pick<Trial, "hamCount" | "spamCount">,
  scores: Float64Array,
): number[] {
  const threshold = scores.slice(0, hamCount).sort().reverse()[Math.floor(FALSE_ALARMS * hamCount)];
  return DISGUISES.map((_, i) => {
    const spam = scores.subarray(hamCount + i * spamCount, hamCount + (i + 1) * spamCount);
    return spam.filter((score) => score > threshold).length / spamCount;
  });
}
