import { EventHint } from "../../../src/cli/event-hint/hint.js";
import { LabelRuns, SORTED_NOTE } from "../../../src/cli/sorted/label-runs.js";
import { decisionNote } from "../../../src/cli/terminal/decision-note.js";
import { summaryLine } from "../../../src/cli/terminal/results-table.js";
import { Evaluation, type EvaluationResult } from "../../../src/evaluate/index.js";
import { Classifier, type FieldKind, RowError } from "../../../src/index.js";
import { FileError } from "../../../src/streams/file-error.js";
import type { RowBatch } from "../../../src/streams/format-reader.js";
import type { ReadOptions } from "../../../src/streams/parse-rows.js";
import type { LearnerName } from "../learners.js";
import { readDroppedRows } from "./dropped-file.js";
import { inPageTerms } from "./page-terms.js";

const DEFAULT_CHUNK = 500;
/** The first chunk is only learned, so a short file is cut into this many. */
const FEWEST_CHUNKS = 10;
const MOST_WARNINGS = 100;
/** Each costs another reading of the first rows. */
const MOST_FAULTY_COLUMNS = 20;

export type FileSpelling = Pick<ReadOptions, "format" | "header" | "encoding" | "decimal">;

export interface FileRequest extends FileSpelling {
  file: File;
  label: string | undefined;
  ignore: readonly string[];
  fields: Record<string, FieldKind>;
  learners: readonly LearnerName[];
}

export interface FileReport {
  summary: string;
  results: EvaluationResult[];
  warnings: string[];
  chunkSize: number;
}

export interface FileRefusal {
  refusal: string;
  column: string | undefined;
  warnings: string[];
}

export interface FileColumns {
  columns: string[];
  /** Those that could be the label. */
  labels: string[];
}

/** The columns of the first rows. One that cannot be read is listed too, so that it can be left out or given a kind. */
export async function listColumns({ file, ...spelling }: FileSpelling & { file: File }): Promise<FileColumns> {
  const faulty: string[] = [];
  const [columns, nested] = [new Set<string>(), new Set<string>()];
  while (faulty.length < MOST_FAULTY_COLUMNS) {
    try {
      const source = await readDroppedRows(file, { ...spelling, label: false, ignore: faulty });
      for await (const { rows } of source) {
        for (const [name, value] of rows.flatMap((row) => Object.entries(row))) {
          columns.add(name);
          if (value !== null && typeof value === "object") nested.add(name);
        }
        break;
      }
      if (source.labelColumn !== undefined) columns.add(source.labelColumn);
      break;
    } catch (error) {
      // The evaluation meets the same fault, and reports it.
      if (!(error instanceof FileError) || error.column === undefined || faulty.includes(error.column)) break;
      faulty.push(error.column);
    }
  }
  const all = [...columns, ...faulty.filter((name) => !columns.has(name))];
  return { columns: all, labels: all.filter((name) => !nested.has(name)) };
}

export function evaluateFile(
  request: FileRequest,
  onProgress: (share: number) => void,
): Promise<FileReport | FileRefusal> {
  const warnings: string[] = [];
  let unshown = 0;
  const onWarning = (message: string): void => {
    if (warnings.length < MOST_WARNINGS) warnings.push(inPageTerms(message));
    else unshown++;
  };
  const shown = (): string[] => (unshown === 0 ? warnings : [...warnings, `There are ${unshown} more warnings.`]);
  return evaluate(request, onProgress, onWarning).then(
    ({ notes, ...report }) => ({ ...report, warnings: [...shown(), ...notes] }),
    (error: unknown) => {
      if (!(error instanceof FileError)) throw error;
      return { refusal: inPageTerms(error.message), column: error.column, warnings: shown() };
    },
  );
}

async function evaluate(
  { file, learners, ...reading }: FileRequest,
  onProgress: (share: number) => void,
  onWarning: (message: string) => void,
): Promise<Omit<FileReport, "warnings"> & { notes: string[] }> {
  const source = await readDroppedRows(file, {
    ...reading,
    onProgress: (bytesRead) => onProgress(bytesRead / Math.max(1, file.size)),
    onWarning,
  });
  const batches = source[Symbol.asyncIterator]();
  const head = await readHead(batches);
  const chunkSize = Math.max(2, Math.min(DEFAULT_CHUNK, Math.floor(head.rows.length / FEWEST_CHUNKS)));
  const { fields } = reading;
  const models = learners.map((learner) => new Classifier({ learner, chunkSize, fields }));
  const evaluations = models.map((model) => new Evaluation(model));
  const hint = new EventHint();
  hint.add(head.rows);
  const order = new LabelRuns();
  // A row can be refused until its chunk is learned, so the lines of the last chunk are kept.
  let lines: number[] = [];
  let rowsRead = 0;
  try {
    for (let batch: RowBatch | undefined = head; batch; batch = (await batches.next()).value) {
      lines = [...lines.slice(-chunkSize), ...batch.lines];
      rowsRead += batch.rows.length;
      order.add(batch.labels);
      for (const evaluation of evaluations) evaluation.push(batch.rows, batch.labels);
    }
    for (const evaluation of evaluations) evaluation.finish();
  } catch (error) {
    throw error instanceof RowError
      ? new FileError(error.reason, file.name, lines.at(error.row - rowsRead), error.field)
      : error;
  }
  const results = evaluations.map((evaluation) => evaluation.result());
  if (results[0].scored === 0) {
    const reason =
      rowsRead === 0
        ? "there are no rows"
        : `no labelled row comes after the first ${chunkSize}, which are only learned`;
    throw new FileError(reason, file.name);
  }
  const column = source.labelColumn === undefined ? "" : `label column ${JSON.stringify(source.labelColumn)}; `;
  const notes = [
    decisionNote(models.map(({ options }) => options)),
    order.isSorted ? SORTED_NOTE : undefined,
    hint.line(),
  ];
  return {
    summary: `${file.name}: ${column}${summaryLine(results[0])}; chunks of ${chunkSize}`,
    results,
    notes: notes.filter((note) => note !== undefined),
    chunkSize,
  };
}

/** Enough rows to tell whether the file is short. */
async function readHead(batches: AsyncIterator<RowBatch>): Promise<RowBatch> {
  const read: RowBatch[] = [];
  for (let count = 0; count < FEWEST_CHUNKS * DEFAULT_CHUNK; ) {
    const next = await batches.next();
    if (next.done) break;
    read.push(next.value);
    count += next.value.rows.length;
  }
  return {
    rows: read.flatMap(({ rows }) => rows),
    labels: read.flatMap(({ labels }) => labels),
    lines: read.flatMap(({ lines }) => lines),
  };
}
