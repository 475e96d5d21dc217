import type { Command } from "commander";
import { MAX_LISTED_FIELDS } from "../features/limits.js";
import { isSparseVector } from "../features/sparse-writer.js";
import type { Row } from "../index.js";
import type { RecordRow } from "../streams/row-template.js";
import { ColumnCheck } from "./column-check.js";
import { columnKinds, combineRoles, savedRoles } from "./column-roles.js";
import { addFileFlags, displayName, type FileFlags, openFile } from "./file-flags.js";
import { IdColumn } from "./id-column.js";
import { loadModel } from "./model-file.js";
import { Progress } from "./progress.js";
import { atLines } from "./row-lines.js";
import { printLines } from "./terminal.js";

interface PredictFlags extends FileFlags {
  model: string;
  id?: string;
}

export function addPredictCommand(program: Command): void {
  const command = program.command("predict").description("print a JSON line for each row; labels are not needed");
  addFileFlags(command, "a label column to leave out (default: the model's)");
  command
    .requiredOption("--model <file>", "the model, full or predict-only")
    .option("--id <column>", "copy this column to the output, as id")
    .action(predict);
}

async function predict(file: string, flags: PredictFlags): Promise<void> {
  const model = loadModel(flags.model);
  const name = displayName(file);
  const roles = combineRoles(model, savedRoles(model, flags.model), flags);
  const fields = Object.keys(model.status().fields);
  const kinds = columnKinds(model, roles);
  const leftOut = [...roles.ignore, roles.label, roles.weight].filter((column) => column !== undefined);
  const isInput = inputTest(fields, leftOut, flags.id);
  const progress = await Progress.create();
  const ids = flags.id === undefined ? undefined : new IdColumn(flags.id, kinds, file, flags.format, progress.warn);
  const columns = new ColumnCheck(name, fields, progress.warn, flags.id);
  try {
    const source = await openFile(file, flags, progress, {
      label: false,
      ignore: leftOut.filter((column) => column !== flags.id),
      fields: ids ? { ...kinds, [ids.column]: "category" } : kinds,
    });
    let output: string[] = [];
    for await (const { rows, lines } of source) {
      columns.add(rows);
      const rowIds = ids?.take(rows, lines);
      for (const row of rows) blankOtherColumns(row, isInput);
      atLines(name, lines, () => model.predictMany(rows)).forEach((prediction, index) => {
        output.push(JSON.stringify({ id: rowIds?.[index], ...prediction }));
      });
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
function inputTest(fields: string[], leftOut: string[], id: string | undefined): (column: string) => boolean {
  const listed = new Set(fields.filter((field) => !leftOut.includes(field)));
  if (fields.length < MAX_LISTED_FIELDS) return (column) => listed.has(column);
  // A model this wide has also learned from fields that it does not list.
  const excluded = new Set([...leftOut, id].map((column) => column?.toLowerCase()));
  return (column) => listed.has(column) || !excluded.has(column.toLowerCase());
}

function blankOtherColumns(row: Row, isInput: (column: string) => boolean): void {
  if (isSparseVector(row as object)) return;
  for (const column in row as RecordRow) if (!isInput(column)) (row as RecordRow)[column] = null;
}
