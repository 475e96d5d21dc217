/** The scripts that are written without spaces. */
const UNSPACED = "\\p{sc=Han}\\p{sc=Hira}\\p{sc=Kana}\\p{sc=Thai}\\p{sc=Laoo}\\p{sc=Khmr}\\p{sc=Mymr}\\p{sc=Tibt}";
/** Marks and invisible characters go with the character before them. */
const ATTACHED = "\\p{M}\\p{DI}";
const MARKS = `[${ATTACHED}]{0,99}`;
const BASE = `(?![${UNSPACED}${ATTACHED}])[\\p{Alpha}\\p{N}$]`;
const LETTER = `(?:${BASE}${MARKS})`;
const END = `(?![${ATTACHED}]|${BASE})`;
const PATH = '[^\\s<>"]{0,2000}[\\p{L}\\p{N}/=]';

const SPELT_OUT = `${LETTER}([ \\p{P}])${LETTER}(?:\\1${LETTER}){1,99}${END}`;
const PLAIN = `${LETTER}(?:(?:['’]|(?<=\\d)[.,](?=\\d))?${LETTER}){0,999}`;
const REST_OF_LINK = `://${PATH}|(?:[-.+_@]${LETTER}{1,64}){0,8}\\.[a-z]{2,24}${END}(?:[/?]${PATH})?`;
const SYMBOL = `\\p{RI}{2}|[\\p{S}${UNSPACED}]${MARKS}(?:(?:\\p{EMod}|(?<=\\u200d)\\p{ExtPict})${MARKS}){0,9}`;

/**
 * A word as a reader sees it, whatever the tokeniser makes of it. Every repeat is bounded, which keeps the time linear
 * and the engine's stack small.
 */
export const WORD = new RegExp(`${SPELT_OUT}|${PLAIN}(?:${REST_OF_LINK})?|${SYMBOL}`, "gu");
