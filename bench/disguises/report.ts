import { printRow } from "../events/table.js";
import { DISGUISES } from "./rewrites.js";
import { FALSE_ALARMS, type Trial } from "./trial.js";

export interface Column {
  readonly tool: string;
  /** One for each disguise. */
  readonly recalls: readonly number[];
}

/** Figures are compared as they are printed. */
const rounded = (recall: number): number => Number(recall.toFixed(3));
const bestOf = (columns: readonly Column[], row: number): number =>
  Math.max(...columns.map(({ recalls }) => rounded(recalls[row])));

export function printTable(stream: string, trial: Trial, ours: readonly Column[], peers: readonly Column[]): void {
  const columns = [...ours, ...peers];
  const sizes = `${trial.learned.length} learned; ${trial.spamCount} spam and ${trial.hamCount} ham scored`;
  console.log(`\n### ${stream}\n\nRecall at ${100 * FALSE_ALARMS}% false alarms (${sizes}).\n`);
  printRow(["spam written with", ...columns.map(({ tool }) => tool)]);
  printRow(["---", ...columns.map(() => "---:")]);
  for (const [row, name] of DISGUISES.entries()) {
    const figures = columns.map(({ recalls }) => rounded(recalls[row]));
    const best = columns.length > 1 ? bestOf(columns, row) : undefined;
    printRow([name, ...figures.map((figure) => (figure === best ? `**${figure.toFixed(3)}**` : figure.toFixed(3)))]);
  }
  if (peers.length === 0) return;
  for (const { tool, recalls } of ours) {
    const signs = recalls.map((recall, row) => Math.sign(rounded(recall) - bestOf(peers, row)));
    const [wins, ties, losses] = [1, 0, -1].map((sign) => signs.filter((each) => each === sign).length);
    console.log(`\n${tool} against each row's best peer: wins ${wins}, ties ${ties}, losses ${losses}.`);
  }
}
