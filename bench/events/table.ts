import { mean } from "./measures.js";

/** The multiples of a log's size at which memory is shown. */
export const REPORTED_PASSES = [1, 2, 3, 5, 10];

/** Starts a Markdown table, whose rows follow as they are measured. */
export function printHead(title: string, note: string, columns: readonly string[]): void {
  console.log(`\n### ${title}\n\n${note}\n`);
  printRow(["log", ...columns]);
  printRow(["---", ...columns.map(() => "---:")]);
}

export function printRow(cells: readonly string[]): void {
  console.log(`| ${cells.join(" | ")} |`);
}

export function fixed(value: number, digits: number): string {
  return value.toLocaleString("en-US", { minimumFractionDigits: digits, maximumFractionDigits: digits });
}

export function meanAndRange(values: readonly number[], digits: number): string {
  const range = ` (${fixed(Math.min(...values), digits)} to ${fixed(Math.max(...values), digits)})`;
  return fixed(mean(values), digits) + (values.length > 1 ? range : "");
}
