export const whole = (value: number): string => Math.round(value).toLocaleString("en-US");

/** The first two columns name a row, and the others hold figures. */
export function printTable(titles: readonly string[], lines: readonly (readonly string[])[]): void {
  const rules = titles.map((_, column) => (column < 2 ? "---" : "---:"));
  console.log(`\n${[titles, rules, ...lines].map((cells) => `| ${cells.join(" | ")} |`).join("\n")}`);
}
