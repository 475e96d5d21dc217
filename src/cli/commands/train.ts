import type { Command } from "commander";
import { EventClassifier } from "../../events/event-classifier.js";
import { locate, quote, quoteList } from "../../streams/file-error.js";
import type { BatchSource } from "../../streams/parse-rows.js";
import { FileError } from "../../streams/read-rows.js";
import { ClassNames } from "../columns/class-names.js";
import { ColumnCheck } from "../columns/column-check.js";
import { type ColumnRoles, columnKinds, combineRoles, savedRoles } from "../columns/column-roles.js";
import { EventColumns } from "../columns/event-columns.js";
import { EventHint } from "../event-hint/hint.js";
import { AtomicFile } from "../files/atomic-file.js";
import { checkSparesInput } from "../files/same-file.js";
import {
  addEventFlags,
  checkEventFlagsAgree,
  checkHasTime,
  type Delay,
  type EventFlags,
} from "../flags/event-flags.js";
import { addFileFlags, addWeightFlag, displayName, type FileFlags, openFile } from "../flags/file-flags.js";
import { addLearnerFlags, checkFlagsAgree, createModels, type LearnerFlags } from "../flags/learner-flags.js";
import { addClassFlag, type ClassFlags, labelledInput, withMailKinds } from "../mail/mail-flags.js";
import { openClasses } from "../mail/open-mail.js";
import { startLearning } from "../models/learning.js";
import { columnFields, eventColumnsOf, type Model } from "../models/model.js";
import { loadModel } from "../models/model-file.js";
import { printLine, printNotice } from "../terminal/print.js";
import { Progress } from "../terminal/progress.js";
import { count } from "../terminal/results-table.js";

interface TrainFlags extends FileFlags, LearnerFlags, EventFlags, ClassFlags {
  model: string;
  predictOnly?: string;
}

/** One pass over a file. */
interface Pass {
  file: string;
  delay: Delay | undefined;
  progress: Progress;
  hint: EventHint | undefined;
}

interface Tally {
  learned: number;
  unlabelled: number;
}

export function addTrainCommand(program: Command): void {
  const command = program
    .command("train")
    .description("learn from a labelled file or from mail, into a new model or an existing one")
    .requiredOption("--model <file>", "the model to create or go on from")
    .option("--predict-only <out>", "also write a small model that predicts but cannot learn");
  addLearnerFlags(command, "one only");
  addFileFlags(command);
  addClassFlag(command);
  addWeightFlag(command);
  addEventFlags(command);
  command.action(train);
}

async function train(argument: string | undefined, flags: TrainFlags): Promise<void> {
  const { file, paths } = labelledInput(argument, flags);
  const output = new AtomicFile(flags.model);
  const smallOutput = flags.predictOnly === undefined ? undefined : new AtomicFile(flags.predictOnly);
  if (smallOutput?.target === output.target) throw new Error("--predict-only would overwrite the model itself");
  if (smallOutput) checkSparesInput("--predict-only", smallOutput.path, paths);

  const model = openModel(output, flags);
  const saved = savedRoles(model, flags.model);
  const roles = combineRoles(model, saved, flags);
  const progress = await Progress.create();
  // An existing model's options are fixed, so the hint would come too late.
  const hint = output.existed || flags.time !== undefined ? undefined : new EventHint();
  const events = new EventColumns(model, file, flags, progress.warn);
  let source: BatchSource;
  let tally: Tally;
  try {
    source = flags.class
      ? await openClasses(flags.class, flags.format, roles.ignore, progress)
      : await openFile(file, flags, progress, {
          ...roles,
          fields: { ...columnKinds(model, roles), ...events.kinds },
        });
    checkKeepsFields(model, roles, source.labelColumn);
    tally = await learn(model, source, events, { file: displayName(file), delay: roles.delay, progress, hint });
  } finally {
    progress.clear();
  }
  const { learned, counts } = model.status();
  if (tally.learned === 0) {
    const reason = tally.unlabelled ? "no row has a label; name the label column with --label" : "there are no rows";
    if (learned === 0) throw new FileError(reason, displayName(file));
    progress.warn(`${displayName(file)}: ${reason}`);
  }
  const { positive } = model.options;
  if (positive !== undefined && !Object.hasOwn(counts, String(positive))) {
    progress.warn(`no row so far is of the positive class ${quote(String(positive))}`);
  }
  const defaultLabel = model instanceof EventClassifier ? model.options.feedback.defaultLabel : undefined;
  if (defaultLabel !== undefined && !Object.hasOwn(counts, String(defaultLabel))) {
    const classes = quoteList(Object.keys(counts));
    progress.warn(`feedback.defaultLabel is ${quote(String(defaultLabel))}, but the classes so far are ${classes}`);
  }

  // `Class` for `class` is no change of column.
  const isRenamed = source.labelColumn?.toLowerCase() !== saved.label?.toLowerCase();
  const label = (isRenamed ? source.labelColumn : undefined) ?? saved.label;
  const metadata = { ...model.metadata, columns: { ...roles, label } };
  const contents = new Map<AtomicFile, Uint8Array>();
  if (smallOutput) contents.set(smallOutput, model.save({ predictOnly: true, metadata }));
  // The model goes last: if it has not been replaced, the command can be run again without learning a row twice.
  AtomicFile.replace(contents.set(output, model.save({ metadata })));
  printLine(summary(source.labelColumn, tally, `${flags.model} has learned ${count(learned)} in all`));
  printNotice(hint?.line());
}

function openModel({ path, existed }: AtomicFile, flags: TrainFlags): Model {
  if (new Set(flags.learner).size > 1) throw new Error("train takes one --learner; compare several with evaluate");
  if (!existed) {
    checkHasTime(flags, { "--delay": flags.delay });
    return createModels(withMailKinds(flags))[0];
  }
  const model = loadModel(path);
  if (model.status().predictOnly)
    throw new FileError("it is predict-only and cannot learn; train the full model", path);
  checkEventFlagsAgree(model, flags);
  checkFlagsAgree(model, flags);
  return model;
}

function checkKeepsFields(model: Model, { ignore, weight }: ColumnRoles, labelColumn: string | undefined): void {
  const fields = columnFields(model);
  if (labelColumn !== undefined && Object.hasOwn(fields, labelColumn)) {
    throw new Error(`${quote(labelColumn)} is a field of the model, not its label; name the label column with --label`);
  }
  if (weight !== undefined && Object.hasOwn(fields, weight)) {
    throw new Error(`--weight contradicts the model, which has learned from ${quote(weight)} as a field`);
  }
  const ignored = ignore.find((name) => Object.hasOwn(fields, name));
  if (ignored !== undefined)
    throw new Error(`--ignore contradicts the model, which has learned from ${quote(ignored)}`);
}

async function learn(
  model: Model,
  source: BatchSource,
  events: EventColumns,
  { file, delay, progress, hint }: Pass,
): Promise<Tally> {
  const classes = model.status().classes.map(String);
  const names = new ClassNames(classes, file, source.labelColumn ?? "label", progress.warn);
  const needsAField = eventColumnsOf(model).length === 0;
  const columns = new ColumnCheck(file, Object.keys(columnFields(model)), progress.warn, { needsAField });
  const learning = startLearning(model, file, delay);
  const tally = { learned: 0, unlabelled: 0 };
  for await (const batch of events.checked(source)) {
    columns.add(batch.rows);
    hint?.add(batch.rows);
    events.readDates(batch);
    const labels = batch.labels.map((label, index) => (label === null ? null : names.spell(label, batch.lines[index])));
    learning.add({ ...batch, labels });
    for (const label of labels) tally[label === null ? "unlabelled" : "learned"]++;
  }
  columns.finish();
  for (const warning of learning.finish()) progress.warn(locate(warning, file));
  return tally;
}

function summary(labelColumn: string | undefined, { learned, unlabelled }: Tally, total: string): string {
  const label = labelColumn === undefined ? "" : `label column ${JSON.stringify(labelColumn)}; `;
  return `${label}${count(learned)} rows learned${unlabelled ? `, ${count(unlabelled)} unlabelled` : ""}; ${total}`;
}
