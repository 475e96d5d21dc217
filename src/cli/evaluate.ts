import type { Command } from "commander";
import type { EvaluationResult } from "../evaluate/evaluation.js";
import { Protocol } from "../evaluate/protocol.js";
import { Recording } from "../evaluate/recording.js";
import { RowError } from "../index.js";
import { FileError, type RowSource } from "../streams/read-rows.js";
import { decisionNote } from "./decision-note.js";
import { EventHint } from "./event-hint/hint.js";
import { addFileFlags, addWeightFlag, displayName, type FileFlags, openFile } from "./file-flags.js";
import { addLearnerFlags, createModels, type LearnerFlags, parseWholeNumber } from "./learner-flags.js";
import { PredictionsFile } from "./predictions-file.js";
import { Progress } from "./progress.js";
import { ReportFile } from "./report/report-file.js";
import { jsonLine, summaryLine, tableLines } from "./results-table.js";
import { printLine, printNotice } from "./terminal.js";

interface EvaluateFlags extends FileFlags, LearnerFlags {
  delay: number;
  json?: boolean;
  predictions?: string;
  report?: string;
}

export function addEvaluateCommand(program: Command): void {
  const command = program.command("evaluate").description("score learners on a file: predict a chunk, then learn it");
  addLearnerFlags(command);
  addFileFlags(command);
  addWeightFlag(command);
  command
    .option("--delay <rows>", "hold each label back for this many rows", parseWholeNumber, 0)
    .option("--json", "print a JSON line a learner")
    .option("--predictions <out.jsonl>", "write a JSON line a predicted row (one learner only)")
    .option("--report <out.html>", "write a page of tables and charts")
    .action(evaluateFile);
}

async function evaluateFile(file: string, flags: EvaluateFlags): Promise<void> {
  const models = createModels(flags);
  if (flags.predictions !== undefined && models.length > 1) {
    throw new Error(`--predictions takes one learner, but ${models.length} were given: run each on its own`);
  }
  const reportFile = flags.report === undefined ? undefined : new ReportFile(flags.report, file, flags.predictions);
  const recordings = reportFile ? models.map((model) => new Recording(model)) : [];
  const { fields, chunkSize, seed, positive } = models[0].options;
  const { delay } = flags;
  const name = displayName(file);
  const progress = await Progress.create();
  const hint = new EventHint();
  let source: RowSource;
  let output: PredictionsFile | undefined;
  const evaluations = models.map((model, i) => {
    const recording = recordings.at(i);
    return new Protocol(model, {
      delay,
      onScored: recording?.scored.bind(recording),
      onPrediction(prediction, actual) {
        output?.write(prediction, actual);
        recording?.predicted();
      },
    });
  });
  try {
    source = await openFile(file, flags, progress, { fields, weight: flags.weight });
    if (flags.predictions !== undefined) output = new PredictionsFile(flags.predictions, file);
    await feed(evaluations, source, name, 2 * chunkSize + delay, hint);
  } finally {
    progress.clear();
    output?.close();
  }

  const results = evaluations.map((evaluation) => evaluation.result());
  if (results[0].scored === 0) throw new FileError(whyNothingWasScored(results[0], chunkSize, delay), name);
  const { labelColumn } = source;
  // First, so that the figures of a long run survive a report that cannot be saved.
  printResults(results, labelColumn, flags);
  const note = decisionNote(models.map(({ options }) => options));
  if (note !== undefined) printNotice(note);
  hint.print();
  for (const recording of recordings) recording.finish();
  reportFile?.write(
    evaluations.map(({ sheet }, i) => ({
      result: results[i],
      options: models[i].options,
      sheet,
      recording: recordings[i],
    })),
    { file: name, labelColumn, ignored: flags.ignore ?? [], chunkSize, delay, seed, positive: positive?.toString() },
  );
}

/** A row can be refused until its label is learned, by when it is at most `lag` rows older than the batch being read. */
async function feed(
  evaluations: Protocol[],
  source: RowSource,
  file: string,
  lag: number,
  hint: EventHint,
): Promise<void> {
  let rowsRead = 0;
  let recentLines: number[] = [];
  try {
    for await (const { rows, labels, lines, weights } of source) {
      recentLines = recentLines.slice(-lag).concat(lines);
      hint.add(rows);
      rowsRead += rows.length;
      for (const evaluation of evaluations) evaluation.push(rows, labels, weights);
    }
    for (const evaluation of evaluations) evaluation.finish();
  } catch (error) {
    if (!(error instanceof RowError)) throw error;
    throw new FileError(error.reason, file, recentLines.at(error.row - rowsRead), error.field);
  }
}

function whyNothingWasScored({ rows, unlabelled }: EvaluationResult, chunkSize: number, delay: number): string {
  if (rows === 0) return "there are no rows";
  if (unlabelled === rows) return "no row has a label; name the label column with --label";
  if (rows > chunkSize && delay > 0) return "no labelled row comes after the first labels do; pass a smaller --delay";
  if (rows > chunkSize) return "no row after the first chunk has a label, so there is nothing to score";
  return `all ${rows} rows fit in the first chunk, which is only learned; pass a --chunk below ${rows}`;
}

function printResults(results: EvaluationResult[], labelColumn: string | undefined, flags: EvaluateFlags): void {
  const { classes } = results[0];
  if (flags.positive !== undefined && !Object.hasOwn(classes, flags.positive)) {
    const names = JSON.stringify(Object.keys(classes));
    printNotice(`warning: no scored row is of the class ${JSON.stringify(flags.positive)}; the classes are ${names}`);
  }
  const label = labelColumn === undefined ? "" : `label column ${JSON.stringify(labelColumn)}; `;
  const summary = label + summaryLine(results[0]);
  if (flags.json) {
    printNotice(summary);
    for (const result of results) printLine(jsonLine(result));
  } else {
    for (const line of [summary, "", ...tableLines(results)]) printLine(line);
  }
}
