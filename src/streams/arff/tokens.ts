import { FileError } from "../file-error.js";

export interface Token {
  text: string;
  /** A quoted `?` or brace is ordinary text. An empty token that is not quoted is a gap beside a comma. */
  quoted: boolean;
}

const GAP: Token = { text: "", quoted: false };
/** A no-break space, or any other beyond ASCII, is part of a word that it is inside. */
const WORD = /[^\s,{}](?:[^ \t\v\f,{}]*[^\s,{}])?/y;
/** A declaration copied from a web page can have no other spaces. */
const PASTED = /^\s*@\w+[^\S \t]/;
const PASTED_WORD = /[^\s,{}]+/y;
const ESCAPE = /\\(u[\da-fA-F]{4}|[0-3][0-7]{2}|.)/gs;
const ESCAPED: Record<string, string> = { n: "\n", r: "\r", t: "\t", "\\": "\\", "'": "'", '"': '"', "%": "%" };

export function isMark(token: Token | undefined, mark: "{" | "}" | "?" | ""): boolean {
  return token !== undefined && token.text === mark && !token.quoted;
}

export function isBrace(token: Token): boolean {
  return isMark(token, "{") || isMark(token, "}");
}

/** Splits a line at commas and spaces, as Weka does. Braces are tokens, and `%` before a token starts a comment. */
export function tokenize(text: string, file: string, line: number): Token[] {
  const tokens: Token[] = [];
  const word = PASTED.test(text) ? PASTED_WORD : WORD;
  let afterComma = false;
  for (let at = 0; at < text.length && text[at] !== "%"; ) {
    const character = text[at];
    const before = tokens.length;
    let end = at + 1;
    if (character === ",") {
      if (afterComma || before === 0) tokens.push(GAP);
    } else if (character === "'" || character === '"') {
      end = closingQuote(text, at) + 1;
      if (end === 0) throw new FileError(`the quote at character ${at + 1} is never closed`, file, line);
      if (/[^\s,{}%]/.test(text.charAt(end))) {
        throw new FileError(`text follows the quote at character ${end}; write a quote in a value as \\'`, file, line);
      }
      tokens.push({ text: text.slice(at + 1, end - 1).replace(ESCAPE, decodeEscape), quoted: true });
    } else if (character === "{" || character === "}") {
      tokens.push({ text: character, quoted: false });
    } else {
      word.lastIndex = at;
      if (word.test(text)) {
        end = word.lastIndex;
        tokens.push({ text: text.slice(at, end), quoted: false });
      }
    }
    afterComma = character === "," || (afterComma && tokens.length === before);
    at = end;
  }
  if (afterComma) tokens.push(GAP);
  return tokens;
}

function closingQuote(text: string, opening: number): number {
  for (let at = opening + 1; at < text.length; at++) {
    if (text[at] === text[opening]) return at;
    if (text[at] === "\\") at++;
  }
  return -1;
}

/** An unknown escape keeps its backslash, which is then likely to be part of a path or a pattern. */
function decodeEscape(whole: string, code: string): string {
  if (code.length === 1) return ESCAPED[code] ?? whole;
  return String.fromCharCode(code[0] === "u" ? Number.parseInt(code.slice(1), 16) : Number.parseInt(code, 8));
}
