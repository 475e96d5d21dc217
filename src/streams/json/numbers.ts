import { endOfString } from "./depth.js";

export interface NumberSpellings {
  /** The JSON, with each number replaced by its index in `spellings`. */
  indexed: string;
  spellings: string[];
}

/** `JSON.parse` rounds a long integer, and Node 20 does not give a reviver its digits. Takes valid JSON. */
export function extractNumbers(text: string): NumberSpellings {
  const spellings: string[] = [];
  const indexed = replaceOutsideStrings(text, /"|-?\d[\d.eE+-]*/g, (number) => String(spellings.push(number) - 1));
  return { indexed, spellings };
}

/** Python writes `NaN` and `Infinity`, which JSON lacks. They become `null` and a number that parses as infinite. */
export function replaceNonFinite(text: string): string {
  if (!text.includes("NaN") && !text.includes("Infinity")) return text;
  return replaceOutsideStrings(text, /"|(?<![\w.])(?:NaN|Infinity)\b/g, (word) => (word === "NaN" ? "null" : "1e999"));
}

/** `pattern` must also match a quote. */
function replaceOutsideStrings(text: string, pattern: RegExp, replace: (found: string) => string): string {
  let replaced = "";
  let copied = 0;
  for (let match = pattern.exec(text); match !== null; match = pattern.exec(text)) {
    if (match[0] === '"') {
      pattern.lastIndex = endOfString(text, match.index) + 1;
    } else {
      replaced += text.slice(copied, match.index) + replace(match[0]);
      copied = pattern.lastIndex;
    }
  }
  return replaced + text.slice(copied);
}
