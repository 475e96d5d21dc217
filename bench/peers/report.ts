import { whole } from "../markdown.js";
import type { Peer } from "./catalogue.js";
import { finished, METRICS, type Metric, meanOf, type Outcome, spreadOf } from "./outcome.js";
import { countedStreams, leadsOf, rankingsOf } from "./standings.js";

const TABLES: Readonly<Record<string, Metric>> = {
  ...METRICS,
  "Kappa, by each tool's own labels": ({ kappa }) => kappa ?? Number.NaN,
  "Rows a second": ({ rowsPerSecond }) => rowsPerSecond,
};

/** Prints Markdown: a table a metric, with a row a stream and a column a tool, and then what follows from them. */
export function printReport(outcomes: readonly Outcome[], peers: readonly Peer[]): void {
  const versions = new Set(peers.map(({ packages }) => `\`${packages[0]}\``));
  console.log(`Peers: ${[...versions].join(", ")}.`);
  console.log("A peer's kappa is the better of its own labels' and that of our online threshold on its scores.");
  console.log("± is the standard deviation over seeds. The best peer is in bold.");
  console.log("A dash: the tool does not read this kind of stream. A run that did not reach the end has no figure.");
  for (const [title, metric] of Object.entries(TABLES)) {
    printGrid(title, outcomes, (outcome, row) => figureOf(outcome, row, metric));
  }
  const searched = outcomes.filter(({ settings }) => settings !== undefined);
  if (searched.length > 0) printGrid("Chosen settings", searched, ({ settings }) => settings?.join(" ") || "defaults");
  printWins(outcomes);
  printRanks(outcomes);
}

function printGrid(title: string, outcomes: readonly Outcome[], cell: (own: Outcome, row: Outcome[]) => string): void {
  const tools = [...new Set(outcomes.map(({ tool }) => tool))];
  console.log(`\n### ${title}\n\n| stream | ${tools.join(" | ")} |\n| --- |${" ---: |".repeat(tools.length)}`);
  for (const stream of new Set(outcomes.map((outcome) => outcome.stream))) {
    const row = outcomes.filter((outcome) => outcome.stream === stream);
    const cells = tools.map((name) => row.find(({ tool }) => tool === name)).map((own) => (own ? cell(own, row) : "-"));
    console.log(`| ${stream} | ${cells.join(" | ")} |`);
  }
}

function figureOf(outcome: Outcome, row: readonly Outcome[], metric: Metric): string {
  if (outcome.runs.length === 0) return "no whole run";
  if (!finished(outcome)) return `stopped at ${Math.floor(100 * Math.min(...outcome.runs.map((run) => run.reached)))}%`;
  const value = meanOf(outcome, metric);
  if (Number.isNaN(value)) return "n/a";
  const spread = outcome.runs.length > 1 ? ` ±${spreadOf(outcome, metric).toFixed(3)}` : "";
  const text = value > 1 ? whole(value) : value.toFixed(3) + spread;
  const beaten = row.some((other) => !other.ours && finished(other) && meanOf(other, metric) > value);
  return outcome.ours || beaten ? text : `**${text}**`;
}

function printWins(outcomes: readonly Outcome[]): void {
  const counted = countedStreams(outcomes);
  const apart = new Set(outcomes.map(({ stream }) => stream).filter((stream) => !counted.includes(stream)));
  console.log(`\n### Wins\n\nCounted, since every tool that reads them finished: ${counted.join(", ") || "none"}.`);
  console.log(`Not counted: ${[...apart].join(", ") || "none"}.\n`);
  for (const tool of new Set(outcomes.filter(({ ours }) => ours).map((outcome) => outcome.tool))) {
    for (const [name, metric] of Object.entries(METRICS)) {
      const leads = leadsOf(outcomes, tool, metric).sort((a, b) => a.lead - b.lead);
      const each = leads.map(({ stream, peer, lead }) => `${stream} ${lead.toFixed(4)} (${peer})`);
      const wins = leads.filter(({ lead }) => lead > 0).length;
      console.log(`- ${name}: ${tool} wins ${wins} of ${leads.length}. Leads over the best peer: ${each.join(", ")}.`);
    }
  }
}

function printRanks(outcomes: readonly Outcome[]): void {
  const rankings = rankingsOf(outcomes);
  if (rankings.length > 0) console.log("\n### Mean ranks\n");
  for (const { metric, tools, streams, meanRanks, p, criticalDifference } of rankings) {
    const ranks = tools.map((tool, i) => `${tool} ${meanRanks[i].toFixed(2)}`).join(", ");
    const test = `Friedman's p is ${p.toPrecision(2)}, and the critical difference ${criticalDifference.toFixed(2)}`;
    console.log(`- ${metric} on ${streams.join(", ")}: ${ranks}. ${test}.`);
  }
}
