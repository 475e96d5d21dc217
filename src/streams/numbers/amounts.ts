/** A number as people write it, such as `($1,250.75)` or `15%`, under each decimal mark. NaN where that mark cannot be. */
export interface Amount {
  point: number;
  comma: number;
  isMoney: boolean;
}

const CURRENCY = /[A-Z]{0,2}\p{Sc}|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|BRL|SEK|NOK|DKK|PLN|CZK|kr\.?|zł|Kč/u;
const FULL_WIDTH = /[！-～]/g;
const PARTS = /^(\(?) *([+-]?) *([\d.,][\d.,'’ ]*?)(e[+-]?\d+)? *(%?)(-?) *(\)?)$/i;
/** Groups are of three digits, or in India of two before the last. */
const WITH_POINT = /^(\d*|[1-9]\d{0,2}([,'’ ])(?:(?:\d{3}\2)*|(?:\d\d,)+)\d{3})(?:\.(\d*))?$/;
const WITH_COMMA = /^(\d*|[1-9]\d{0,2}([.'’ ])(?:\d{3}\2)*\d{3})(?:,(\d+))?$/;

/** The patterns need stack for each group of digits, and no amount is this long. */
const LONGEST = 400;

export function parseAmount(text: string): Amount | undefined {
  if (text.length > LONGEST) return undefined;
  const written = text
    .replace(FULL_WIDTH, (wide) => wide.normalize("NFKC"))
    .replace(/\s/g, " ")
    .replace("−", "-");
  const bare = written.replace(CURRENCY, " ");
  const parts = PARTS.exec(bare.trim());
  if (parts === null) return undefined;
  const [, open, sign, digits, exponent = "", percent, minus, close] = parts;
  const isMoney = bare !== written;
  if (open.length !== close.length || (open + sign + minus).length > 1) return undefined;
  if (percent && (exponent || isMoney)) return undefined;
  const readWith = (pattern: RegExp): number => {
    const match = pattern.exec(digits);
    if (match === null) return Number.NaN;
    const size = Number(`${match[1].replace(/\D/g, "")}.${match[3] ?? ""}${percent ? "e-2" : exponent}`);
    return open || minus || sign === "-" ? -size : size;
  };
  const amount = { point: readWith(WITH_POINT), comma: readWith(WITH_COMMA), isMoney };
  return Number.isNaN(amount.point) && Number.isNaN(amount.comma) ? undefined : amount;
}
