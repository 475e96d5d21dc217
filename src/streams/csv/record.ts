const LINE_BREAK = 10;
const SPACE = 32;
const QUOTE = 34;

/** Why a record could not be scanned: the text ends inside its quotes, or a closing quote does not end its cell. */
export const OPEN_QUOTE = -1;
export const STRAY_QUOTE = -2;

/** One record's cells as places in a text, so that a number is read without becoming a string. It is reused. */
export class CsvRecord {
  text = "";
  line = 0;
  /** The number of cells. After a failed scan, of those before the faulty one. */
  width = 0;
  /** Whether a cell is in quotes, and so may hold line breaks. */
  hasQuotes = false;
  /** Where each cell starts, then where another would. */
  readonly starts = [0];
  private readonly delimiter: number;

  /** A space as the delimiter stands for any run of them. */
  constructor(delimiter: string) {
    this.delimiter = delimiter.charCodeAt(0);
  }

  /** Takes the record at `from`, in a text that ends in a line break. Returns the start of the next, or a fault. */
  scan(text: string, from: number, heedsQuotes: boolean): number {
    const { delimiter, starts } = this;
    let at = from;
    let width = 0;
    let code = 0;
    this.text = text;
    this.hasQuotes = false;
    do {
      const start = at;
      starts[width] = start;
      code = text.charCodeAt(at);
      while (code === SPACE) code = text.charCodeAt(++at);
      const first = at;
      if (code === QUOTE && heedsQuotes) {
        const end = this.endOfQuoted(at);
        if (end >= 0) at = end;
        // After a space, a quote that encloses nothing is text.
        else if (at === start) {
          this.width = width;
          return end;
        }
        code = text.charCodeAt(at);
      }
      while (code !== delimiter && code !== LINE_BREAK) code = text.charCodeAt(++at);
      if (delimiter !== SPACE || at > first || width === 0) width++;
      at++;
    } while (code !== LINE_BREAK);
    starts[width] = at;
    this.width = width;
    return at;
  }

  /** Without its quotes and the spaces around it. A record may lack its last cells. */
  cell(position: number): string {
    if (position >= this.width) return "";
    const text = this.text.slice(this.starts[position], this.starts[position + 1] - 1).trim();
    if (!this.hasQuotes || text.length < 2 || !text.startsWith('"') || !text.endsWith('"')) return text;
    return text.slice(1, -1).replaceAll('""', '"').trim();
  }

  cells(): string[] {
    return Array.from({ length: this.width }, (_, position) => this.cell(position));
  }

  isBlankFrom(first: number): boolean {
    for (let position = first; position < this.width; position++) if (this.cell(position) !== "") return false;
    return true;
  }

  /** Where the cell whose opening quote is at `open` ends, or a fault. */
  private endOfQuoted(open: number): number {
    const { text, delimiter } = this;
    let at = text.indexOf('"', open + 1);
    while (at >= 0 && text.charCodeAt(at + 1) === QUOTE) at = text.indexOf('"', at + 2);
    if (at < 0) return OPEN_QUOTE;
    for (;;) {
      const code = text.charCodeAt(++at);
      if (code === delimiter || code === LINE_BREAK) break;
      if (text[at].trim() !== "") return STRAY_QUOTE;
    }
    this.hasQuotes = true;
    return at;
  }
}
