import { MAX_DENSE_COLUMNS } from "../../features/limits.js";
import { warnOfAbsentColumns } from "../columns/absent-columns.js";
import { LabelReader, withIgnoredNames } from "../columns/label-column.js";
import { findLikelyLabelIn } from "../columns/likely-label.js";
import { isWeightColumn } from "../columns/weight-column.js";
import { FileError } from "../file-error.js";
import type { LabelledBatch, Reading, TextBlock } from "../format-reader.js";
import { checkColumns } from "../limits.js";
import { NumberReader } from "../numbers/numbers.js";
import { RowTemplate } from "../row-template.js";
import { numberedLines } from "../text-blocks.js";
import { CellSplitter, type Cells } from "./cells.js";
import { Column } from "./column.js";
import { HashedColumns } from "./hashed-columns.js";
import { Header } from "./header.js";
import { chooseTarget, unusedAttributes } from "./roles.js";
import { isMark, type Token, tokenize } from "./tokens.js";

const VECTOR_FIELD = "features";

/** `{}` expands to a whole record, so a block's length does not bound the size of its rows. */
const FIELDS_IN_BATCH = 500_000;

export async function* readArff(
  blocks: AsyncIterable<TextBlock>,
  reading: Reading,
): AsyncGenerator<LabelledBatch, void> {
  const header = new Header(reading.file);
  let relation: Relation | undefined;
  for await (const block of blocks) {
    for (const { text, line } of numberedLines(block)) {
      const tokens = tokenize(text, reading.file, line);
      if (relation) {
        if (relation.add(tokens, line) >= FIELDS_IN_BATCH) yield relation.takeBatch();
      } else if (header.read(tokens, text.length, line)) {
        relation = new Relation(header, withIgnoredNames(reading, [...header.names]), line);
      }
    }
    if (relation) yield relation.takeBatch();
  }
  if (!relation) throw new FileError("it ends before @data", reading.file);
}

class Relation {
  readonly #splitter: CellSplitter;
  readonly #labels: LabelReader;
  readonly #target: Column | undefined;
  readonly #features: Column[];
  #layout: Layout | undefined;
  #batch: LabelledBatch;

  constructor(
    private readonly header: Header,
    private readonly reading: Reading,
    line: number,
  ) {
    const numbers = new NumberReader(reading);
    const columns = header.attributes.map((attribute, position) => new Column(attribute, position, numbers, reading));
    const labelColumn = chooseTarget(header, reading, line);
    const leftOut = new Set([...reading.ignore, ...unusedAttributes(header, labelColumn, reading, line)]);
    this.#splitter = new CellSplitter(header.attributes, reading);
    this.#target = columns.find(({ name }) => name === labelColumn);
    this.#features = columns.filter(({ name }) => name !== labelColumn && !leftOut.has(name));
    this.#batch = { rows: [], labels: [], lines: [], labelColumn };
    const firstRows = this.#batch.rows;
    this.#labels = new LabelReader(reading, () => findLikelyLabelIn([...firstRows, ...this.#batch.rows]));
    if (this.#target) checkTarget(this.#target, reading);
    warnOfAbsentColumns((name) => header.names.has(name), reading, line);
  }

  /** Returns how many fields the batch now holds. */
  add(tokens: readonly Token[], line: number): number {
    if (tokens.every((token) => isMark(token, ""))) return 0;
    const cells = this.#splitter.split(tokens, line);
    // The first row decides for the file, so that an attribute is the same feature in every row.
    this.#layout ??= this.#layOut(isMark(tokens[0], "{"), line);
    const { columns, vector, template } = this.#layout;
    const row = template.create();
    for (const column of columns) {
      const value = column.read(cells.get(column.position), line);
      if (value !== 0) row[column.name] = value;
    }
    if (vector) row[VECTOR_FIELD] = vector.read(cells, line);
    this.#batch.labels.push(this.#readLabel(cells, line));
    this.#batch.lines.push(line);
    return this.#batch.rows.push(row) * (columns.length + (vector?.leastEntries ?? 0));
  }

  takeBatch(): LabelledBatch {
    const batch = this.#batch;
    this.#batch = { ...batch, rows: [], labels: [], lines: [] };
    return batch;
  }

  #readLabel(cells: Cells, line: number): string | null {
    const target = this.#target;
    return target
      ? this.#labels.read(target.readText(cells.get(target.position), line).trim(), line, target.name)
      : null;
  }

  #layOut(isSparse: boolean, line: number): Layout {
    const { file } = this.reading;
    // The label is not counted, so that a file to predict has the same layout with or without it.
    const isWide = isSparse && this.header.names.size - (this.#target ? 1 : 0) > MAX_DENSE_COLUMNS;
    const isHashed = ({ name, holdsNumbers }: Column) =>
      isWide && holdsNumbers && !isWeightColumn(name, this.reading.weight);
    const columns = this.#features.filter((column) => !isHashed(column));
    const names = columns.map(({ name }) => name);
    checkColumns(names, file, line);
    if (!isWide) return { columns, template: new RowTemplate(names) };
    if (names.includes(VECTOR_FIELD)) {
      throw new FileError(
        "a wide sparse file's numbers take this name; leave the attribute out with --ignore",
        file,
        line,
        VECTOR_FIELD,
      );
    }
    const numbers = this.#features.filter(isHashed);
    const vector = new HashedColumns(numbers, this.header.names);
    return { columns, vector, template: new RowTemplate([...names, VECTOR_FIELD]) };
  }
}

interface Layout {
  /** Those that are fields of their own. */
  columns: readonly Column[];
  vector?: HashedColumns;
  template: RowTemplate;
}

function checkTarget({ attribute: { name, type, line } }: Column, { file, fields }: Reading): void {
  if ((type !== "numeric" && type !== "date") || fields.get(name) === "category") return;
  const reason = `the target is ${type === "date" ? "a date" : type}, so this is regression, not classification`;
  const hint = "choose another with --label, or declare its kind as category with --field if its values are classes";
  throw new FileError(`${reason}; ${hint}`, file, line, name);
}
