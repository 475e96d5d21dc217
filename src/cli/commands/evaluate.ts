import { type Command, InvalidArgumentError } from "commander";
import type { EvaluationResult } from "../../evaluate/evaluation.js";
import { EventClassifier } from "../../events/event-classifier.js";
import { locate } from "../../streams/file-error.js";
import type { BatchSource } from "../../streams/parse-rows.js";
import { FileError } from "../../streams/read-rows.js";
import { EventColumns } from "../columns/event-columns.js";
import { EventHint } from "../event-hint/hint.js";
import { PredictionsFile } from "../files/predictions-file.js";
import { addEventFlags, checkHasTime, type Delay, type EventFlags } from "../flags/event-flags.js";
import { addFileFlags, addWeightFlag, displayName, type FileFlags, openFile } from "../flags/file-flags.js";
import { addLearnerFlags, createModels, type LearnerFlags, parseWholeNumber } from "../flags/learner-flags.js";
import { addClassFlag, type ClassFlags, labelledInput, withMailKinds } from "../mail/mail-flags.js";
import { openClasses } from "../mail/open-mail.js";
import { ReportFile } from "../report/report-file.js";
import type { Run } from "../report/run.js";
import { LabelRuns, SORTED_NOTE } from "../sorted/label-runs.js";
import { decisionNote } from "../terminal/decision-note.js";
import { printLine, printNotice } from "../terminal/print.js";
import { Progress } from "../terminal/progress.js";
import { ReplayWarnings } from "../terminal/replay-warnings.js";
import { dailyLine, jsonLine, summaryLine, tableLines } from "../terminal/results-table.js";
import { Lane, type Outcome } from "../threads/lane.js";
import { Lanes, shareOut } from "../threads/lanes.js";

interface EvaluateFlags extends FileFlags, LearnerFlags, EventFlags, ClassFlags {
  topK?: number;
  json?: boolean;
  predictions?: string;
  report?: string;
}

export function addEvaluateCommand(program: Command): void {
  const command = program.command("evaluate").description("score learners on a file: predict a chunk, then learn it");
  addLearnerFlags(command);
  addFileFlags(command);
  addClassFlag(command);
  addWeightFlag(command);
  addEventFlags(command);
  command
    .option("--top-k <rows>", "with --time, rows a day that the daily metrics pick (default: 100)", parseTopK)
    .option("--json", "print a JSON line a learner")
    .option("--predictions <out.jsonl>", "write a JSON line a predicted row (one learner only)")
    .option("--report <out.html>", "write a page of tables and charts")
    .action(evaluateFile);
}

async function evaluateFile(argument: string | undefined, flags: EvaluateFlags): Promise<void> {
  const { file, paths } = labelledInput(argument, flags);
  const { delay = 0, topK } = flags;
  checkHasTime(flags, { [`--delay ${delay}`]: typeof delay === "string" ? delay : undefined, "--top-k": topK });
  const learnerFlags = withMailKinds(flags);
  const models = createModels(learnerFlags);
  if (flags.predictions !== undefined && models.length > 1) {
    throw new Error(`--predictions takes one learner, but ${models.length} were given: run each on its own`);
  }
  const reportFile = flags.report === undefined ? undefined : new ReportFile(flags.report, paths, flags.predictions);
  const { fields, chunkSize, seed, positive } = models[0].options;
  const name = displayName(file);
  const progress = await Progress.create();
  const warn = (message: string): void => lanes.inTurn(() => progress.warn(message));
  const events = new EventColumns(models[0], file, flags, warn);
  // The learners share their rows and their rules for waiting, so one stands for all.
  const replay = models[0] instanceof EventClassifier ? new ReplayWarnings(models[0]) : undefined;
  const hint = replay ? undefined : new EventHint();
  const order = new LabelRuns();
  let source: BatchSource;
  let output: PredictionsFile | undefined;
  let outcomes: Outcome[];
  const terms = { file: name, delay, topK, isRecorded: reportFile !== undefined };
  const [own, ...others] = shareOut(models.length, flags.class ? undefined : file);
  const lane = new Lane(models, own, terms, {
    onPrediction:
      flags.predictions === undefined ? undefined : (prediction, actual) => output?.write(prediction, actual),
    onTime: replay?.add.bind(replay),
  });
  const lanes = new Lanes(
    lane,
    others.map((places) => ({ flags: learnerFlags, places, terms })),
  );
  try {
    const reporter = { update: progress.update.bind(progress), warn };
    source = flags.class
      ? await openClasses(flags.class, flags.format, flags.ignore ?? [], progress)
      : await openFile(file, flags, reporter, { fields: { ...fields, ...events.kinds }, weight: flags.weight });
    if (flags.predictions !== undefined) output = new PredictionsFile(flags.predictions, paths);
    for await (const batch of events.checked(source)) {
      hint?.add(batch.rows);
      order.add(batch.labels);
      await lanes.push(batch);
    }
    outcomes = await lanes.finish();
  } catch (error) {
    // A learner on another thread may yet refuse an earlier row.
    await lanes.catchUp();
    throw error;
  } finally {
    lanes.stop();
    progress.clear();
    output?.flush();
  }

  const results = outcomes.map(({ result }) => result);
  for (const warning of replay?.list() ?? []) progress.warn(locate(warning, name));
  if (results[0].scored === 0) {
    throw new FileError(whyNothingWasScored(results[0], replay ? 0 : chunkSize, delay), name);
  }
  const { labelColumn } = source;
  // First, so that the figures of a long run survive a report that cannot be saved.
  printResults(results, labelColumn, lane.topK, flags);
  printNotice(decisionNote(models.map(({ options }) => options)));
  if (order.isSorted) printNotice(SORTED_NOTE);
  printNotice(hint?.line());
  output?.save();
  reportFile?.write(
    outcomes.map(({ result, details }, i) => ({ result, options: models[i].options, ...details }) as Run),
    {
      file: name,
      labelColumn,
      ignored: flags.ignore ?? [],
      time: flags.time,
      entities: flags.entity ?? [],
      chunkSize,
      delay,
      seed,
      positive: positive?.toString(),
      isSorted: order.isSorted,
    },
  );
}

/** `chunkSize` is 0 for a replay, which does not set a first chunk aside. */
function whyNothingWasScored({ rows, unlabelled }: EvaluationResult, chunkSize: number, delay: Delay): string {
  if (rows === 0) return "there are no rows";
  if (unlabelled === rows) return "no row has a label; name the label column with --label";
  if (rows > chunkSize && delay !== 0) return "no labelled row comes after the first labels do; pass a smaller --delay";
  if (chunkSize === 0) return "only one row has a label, so there is nothing to score";
  if (rows > chunkSize) return "no row after the first chunk has a label, so there is nothing to score";
  return `all ${rows} rows fit in the first chunk, which is only learned; pass a --chunk below ${rows}`;
}

function printResults(
  results: EvaluationResult[],
  labelColumn: string | undefined,
  topK: number,
  flags: EvaluateFlags,
): void {
  const { classes } = results[0];
  if (flags.positive !== undefined && !Object.hasOwn(classes, flags.positive)) {
    const names = JSON.stringify(Object.keys(classes));
    printNotice(`warning: no scored row is of the class ${JSON.stringify(flags.positive)}; the classes are ${names}`);
  }
  const label = labelColumn === undefined ? "" : `label column ${JSON.stringify(labelColumn)}; `;
  const summary = label + [summaryLine(results[0]), dailyLine(results, topK)].filter(Boolean).join("; ");
  if (flags.json) {
    printNotice(summary);
    for (const result of results) printLine(jsonLine(result, topK));
  } else {
    for (const line of [summary, "", ...tableLines(results)]) printLine(line);
  }
}

function parseTopK(text: string): number {
  const rows = parseWholeNumber(text);
  if (rows >= 1 && Number.isSafeInteger(rows)) return rows;
  throw new InvalidArgumentError("Expected a whole number from 1.");
}
