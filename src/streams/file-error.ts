/** A file that cannot be read as rows. The message is one line: file, line, column, cause. */
export class FileError extends Error {
  override readonly name = "FileError";

  constructor(
    /** The cause, without the place. */
    readonly reason: string,
    readonly file: string,
    /** From 1. In a Parquet file, the number of the row. */
    readonly line?: number,
    /** The column's name. */
    readonly column?: string,
  ) {
    super(locate(reason, file, line, column));
  }
}

const HAS_NO_LINES = /\.(parquet|pq)(\.gz)?$/i;

export function locate(reason: string, file: string, line?: number, column?: string): string {
  const atLine = line ? `, ${HAS_NO_LINES.test(file) ? "row" : "line"} ${line}` : "";
  const atColumn = column === undefined ? "" : `, column ${quote(column)}`;
  return `${file}${atLine}${atColumn}: ${reason}`.replace(/[\r\n]+/g, " ");
}

/** A cell can be a whole mail, so a message shows only its start. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}...` : text);
}

export function quoteList(names: readonly string[]): string {
  const shown = names.slice(0, 8).map(quote).join(", ");
  return names.length > 8 ? `${shown} and ${names.length - 8} more` : shown;
}

export function notGzip(cause: string): string {
  return `it is damaged or is not gzip data (${cause})`;
}
