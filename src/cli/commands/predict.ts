import type { Command } from "commander";
import { MAX_LISTED_FIELDS } from "../../features/limits.js";
import { isSparseVector } from "../../features/sparse-writer.js";
import type { Row } from "../../index.js";
import { locate } from "../../streams/file-error.js";
import type { Reading } from "../../streams/format-reader.js";
import type { RecordRow } from "../../streams/row-template.js";
import { isTable, keepColumns, type Rows } from "../../streams/table.js";
import { ColumnCheck } from "../columns/column-check.js";
import { columnKinds, combineRoles, savedRoles } from "../columns/column-roles.js";
import { EventColumns } from "../columns/event-columns.js";
import { IdColumn } from "../columns/id-column.js";
import { atLines } from "../columns/row-lines.js";
import { addDateOrderFlag, checkEventFlagsAgree, type EventFlags } from "../flags/event-flags.js";
import { addFileFlags, displayName, type FileFlags, openFile } from "../flags/file-flags.js";
import { isMailInput } from "../mail/mail-flags.js";
import { type MailBatch, openUnlabelled } from "../mail/open-mail.js";
import { columnFields, eventColumnsOf, type Model } from "../models/model.js";
import { loadModel } from "../models/model-file.js";
import { predictionLines } from "../models/prediction-lines.js";
import { printLines } from "../terminal/print.js";
import { Progress } from "../terminal/progress.js";

interface PredictFlags extends FileFlags, Pick<EventFlags, "dateOrder"> {
  model: string;
  id?: string;
  explain?: boolean;
}

export function addPredictCommand(program: Command): void {
  const command = program
    .command("predict")
    .description("print a JSON line for each row or mail; labels are not needed");
  addFileFlags(command, "a label column to leave out (default: the model's)");
  addDateOrderFlag(command);
  command
    .requiredOption("--model <file>", "the model, full or predict-only")
    .option("--id <column>", "copy this column to the output, as id")
    .option("--explain", "add the reasons for each prediction")
    .action(predict);
}

async function predict(argument: string | undefined, flags: PredictFlags): Promise<void> {
  if (argument === undefined && process.stdin.isTTY) throw new Error("name a file, or pipe a mail to standard input");
  const file = argument ?? "-";
  const model = loadModel(flags.model);
  checkEventFlagsAgree(model, flags);
  const name = displayName(file);
  const roles = combineRoles(model, savedRoles(model, flags.model), flags);
  const fields = Object.keys(columnFields(model));
  const isMail = isMailInput(file, flags, fields);
  const kinds = columnKinds(model, roles);
  const leftOut = [...roles.ignore, roles.label, roles.weight].filter((column) => column !== undefined);
  const isInput = inputTest(model, leftOut, flags.id);
  const progress = await Progress.create();
  const warn: Reading["warn"] = (reason, line, column) => progress.warn(locate(reason, name, line, column));
  const ids =
    flags.id === undefined ? undefined : new IdColumn(flags.id, kinds, { file: name, decimal: flags.decimal, warn });
  const events = new EventColumns(model, file, flags, progress.warn);
  const columns = new ColumnCheck(name, fields, progress.warn, {
    id: flags.id,
    needsAField: eventColumnsOf(model).length === 0,
  });
  try {
    const source = isMail
      ? await openUnlabelled(file, flags.format, progress)
      : await openFile(file, flags, progress, {
          label: false,
          learnedLabel: roles.label,
          ignore: leftOut.filter((column) => column !== flags.id),
          fields: { ...kinds, ...events.kinds, ...(ids && { [ids.column]: "category" }) },
        });
    let output: string[] = [];
    for await (const batch of events.checked(source)) {
      const { rows, lines } = batch;
      columns.add(rows);
      const rowIds = ids?.take(rows, lines) ?? (batch as MailBatch).places;
      events.readDates(batch);
      const inputs = withoutOtherColumns(rows, isInput);
      output = output.concat(atLines(name, lines, () => predictionLines(model, inputs, rowIds, flags.explain)));
      // The wrong file prints nothing.
      if (!columns.passed) continue;
      if (process.stdout.isTTY) progress.clear();
      await printLines(output);
      output = [];
    }
    columns.finish();
  } finally {
    progress.clear();
  }
}

/** Strings in a column that the model never saw would still be hashed, and dilute the rest of the row. */
function inputTest(model: Model, leftOut: string[], id: string | undefined): (column: string) => boolean {
  const fields = Object.keys(columnFields(model)).filter((field) => !leftOut.includes(field));
  const listed = new Set([...fields, ...eventColumnsOf(model)]);
  if (Object.keys(model.status().fields).length < MAX_LISTED_FIELDS) return (column) => listed.has(column);
  // A model this wide has also learned from fields that it does not list.
  const excluded = new Set([...leftOut, id].map((column) => column?.toLowerCase()));
  return (column) => listed.has(column) || !excluded.has(column.toLowerCase());
}

function withoutOtherColumns(rows: Rows, isInput: (column: string) => boolean): Rows {
  if (isTable(rows)) return keepColumns(rows, isInput);
  for (const row of rows) blankOtherColumns(row, isInput);
  return rows;
}

function blankOtherColumns(row: Row, isInput: (column: string) => boolean): void {
  if (isSparseVector(row as object)) return;
  for (const column in row as RecordRow) if (!isInput(column)) (row as RecordRow)[column] = null;
}
