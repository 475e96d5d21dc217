import { type Command, InvalidArgumentError, Option } from "commander";
import {
  GENERATOR_NAMES,
  type GenerateOptions,
  type GeneratorName,
  generate,
} from "../../streams/generators/generate.js";
import { parseWholeNumber } from "../flags/learner-flags.js";
import { printLines } from "../terminal/print.js";

interface GenerateFlags extends GenerateOptions {
  format: "csv" | "jsonl";
}

export function addGenerateCommand(program: Command): void {
  program
    .command("generate")
    .description("write a drifting, imbalanced stream, or a log of payments, to standard output")
    .argument("<name>", GENERATOR_NAMES.join(", "))
    .option("--rows <n>", "rows to write (default: 10000; payments, 100000)", parseWholeNumber)
    .option("--seed <n>", "the seed of the random numbers (default: 1)", parseWholeNumber)
    .option("--drift <kind>", "none, abrupt, gradual or recurring (default: abrupt)")
    .option("--drift-every <rows>", "rows between changes (default: rows / 4; recurring, rows / 9)", parseWholeNumber)
    .option("--drift-width <rows>", "rows that a change takes (default: 0; gradual, half a stretch)", parseWholeNumber)
    .option("--rare-share <shares>", "a share, or several to pass through, as 0.1,0.01 (default: 0.05)", parseNumbers)
    .option("--noise <share>", "the share of labels that contradict the concept (default: 0)", parseNumber)
    .option("--features <n>", "hyperplane and rbf: numbers in a row (default: 10)", parseWholeNumber)
    .option("--speed <n>", "hyperplane and rbf: movement in 1000 rows (default: 0.1)", parseNumber)
    .addOption(new Option("--format <format>", "the output's format").choices(["csv", "jsonl"]).default("csv"))
    .action(writeStream);
}

async function writeStream(name: GeneratorName, { format, ...options }: GenerateFlags): Promise<void> {
  let needsHeader = format === "csv";
  for (const { rows, labels } of generate(name, options)) {
    const records = rows.map((row, index) => ({ ...row, class: labels[index] }));
    if (needsHeader) await printLines([Object.keys(records[0]).join(",")]);
    needsHeader = false;
    // No cell holds a comma or a quote, and `join` leaves a null empty.
    await printLines(records.map((row) => (format === "csv" ? Object.values(row).join(",") : JSON.stringify(row))));
  }
}

function parseNumber(text: string): number {
  if (text.trim() === "" || Number.isNaN(Number(text))) throw new InvalidArgumentError("Expected a number.");
  return Number(text);
}

function parseNumbers(text: string): number | number[] {
  return text.includes(",") ? text.split(",").map(parseNumber) : parseNumber(text);
}
