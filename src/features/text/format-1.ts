import { LIMITS } from "../limits.js";
import { Refusal } from "../refusal.js";
import { SEPARATOR, STANDALONE } from "./characters.js";

const NON_ASCII_RUN = /\P{ASCII}+/gu;
/** The last two are halfwidth letters that normalise to marks. */
const RUN_OF_MARKS = /[\p{M}\uff9e\uff9f]{30}(?=[\p{M}\uff9e\uff9f])/gu;

/** Sorting a run of marks takes quadratic time, so a long one is first broken up, as in Unicode's stream-safe format. */
export function normalise(text: string, form: "NFC" | "NFKC"): string {
  // The first test is quick, and most text in Latin letters ends there.
  return (/[^\0-\u02ff]{31}/.test(text) ? text.replace(RUN_OF_MARKS, "$&\u034f") : text).normalize(form);
}

/** Text as models of format 1 read it: in ASCII's case and separators, with every disguise left on. */
export function segment(text: string, field: string): string {
  const folded = normalise(text, "NFKC");
  if (folded.length > 2 * LIMITS.textLength)
    throw new Refusal(`has ${folded.length} characters once normalised; the limit is ${2 * LIMITS.textLength}`, field);
  return folded.toLowerCase().replace(NON_ASCII_RUN, (run) => run.replace(SEPARATOR, " ").replace(STANDALONE, " $& "));
}
