import { endOfString } from "./json-depth.js";

export interface NumberSpellings {
  /** The JSON, with each number replaced by its index in `spellings`. */
  indexed: string;
  spellings: string[];
}

/** `JSON.parse` rounds a long integer, and Node 20 does not give a reviver its digits. Takes valid JSON. */
export function extractNumbers(text: string): NumberSpellings {
  const quoteOrNumber = /"|-?\d[\d.eE+-]*/g;
  const spellings: string[] = [];
  let indexed = "";
  let copied = 0;
  for (let match = quoteOrNumber.exec(text); match !== null; match = quoteOrNumber.exec(text)) {
    if (match[0] === '"') {
      quoteOrNumber.lastIndex = endOfString(text, match.index) + 1;
    } else {
      indexed += text.slice(copied, match.index) + (spellings.push(match[0]) - 1);
      copied = quoteOrNumber.lastIndex;
    }
  }
  return { indexed: indexed + text.slice(copied), spellings };
}
