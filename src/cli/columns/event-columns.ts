import { EventClassifier } from "../../events/event-classifier.js";
import { readTime } from "../../events/time.js";
import { Refusal } from "../../features/refusal.js";
import { isSparseVector } from "../../features/sparse-writer.js";
import type { FieldKind } from "../../index.js";
import { FileError, locate, quote, quoteList } from "../../streams/file-error.js";
import type { FileBatch } from "../../streams/format-reader.js";
import { formatByExtension } from "../../streams/formats.js";
import { isMissingNumber } from "../../streams/numbers/numbers.js";
import { type BatchSource, withObjects } from "../../streams/parse-rows.js";
import type { RowBatch } from "../../streams/read-rows.js";
import type { EventFlags } from "../flags/event-flags.js";
import { displayName, type FileFlags } from "../flags/file-flags.js";
import { eventColumnsOf, type Model } from "../models/model.js";

type Fields = Record<string, unknown>;

/** Brings a file's time and entity columns to a model of events. For any other model it does nothing. */
export class EventColumns {
  readonly #names: readonly string[];
  readonly #time: string | undefined;
  readonly #file: string;
  /** Set only if the model has no order of its own, and so could not read this file's times. */
  readonly #dateOrder: EventFlags["dateOrder"];

  constructor(
    model: Model,
    file: string,
    private readonly flags: FileFlags & EventFlags,
    private readonly warn: (message: string) => void,
  ) {
    const options = model instanceof EventClassifier ? model.options : undefined;
    this.#names = eventColumnsOf(model);
    this.#time = options?.time;
    this.#file = displayName(file);
    this.#dateOrder = options?.dateOrder === undefined ? flags.dateOrder : undefined;
    for (const name of this.#names) this.#checkHasOneRole(name);
    this.#checkIsNoLabel(flags.label);
  }

  /** They are read as strings, so that `007` keeps its zeros and a long id its digits. */
  get kinds(): Record<string, FieldKind> {
    return Object.fromEntries(this.#names.map((name) => [name, "category"]));
  }

  /** The same batches, once they are seen to have the columns. Those of events come as objects. */
  checked(source: BatchSource): AsyncIterable<FileBatch> {
    return this.#names.length === 0 ? source : this.#checkedEvents(source);
  }

  async *#checkedEvents(source: BatchSource): AsyncGenerator<RowBatch> {
    const { labelColumn } = source;
    const unseen = new Set(this.#names);
    let columns: string[] | undefined;
    for await (const read of source) {
      const batch = withObjects(read);
      if (columns === undefined) {
        columns = isSparseVector(batch.rows[0] as object) ? ["features"] : Object.keys(batch.rows[0]);
        if (labelColumn !== undefined) columns.push(labelColumn);
        this.#checkIsNoLabel(labelColumn);
      }
      this.#tickOff(unseen, batch);
      for (const name of unseen) {
        // JSON Lines has no header, and an entity may first come late in the file.
        if (name === this.#time || !this.#isJson) throw new FileError(this.#absence(name, columns), this.#file);
      }
      this.#clearMissingIds(batch);
      yield batch;
    }
    if (columns === undefined) return;
    for (const name of unseen) {
      // A name that a model remembers is no slip, and a day's events may all lack an entity.
      if (this.flags.entity !== undefined) throw new FileError(this.#absence(name, columns), this.#file);
      this.warn(locate(`no row has the entity ${quote(name)}; the model reads it as missing`, this.#file));
    }
  }

  /** Reads the rows' times in place, where only this run knows the order of their days and months. */
  readDates({ rows, lines }: FileBatch): void {
    const time = this.#time;
    if (time === undefined || this.#dateOrder === undefined) return;
    (rows as Fields[]).forEach((row, index) => {
      try {
        row[time] = new Date(readTime(row[time], time, this.#dateOrder));
      } catch (error) {
        throw error instanceof Refusal ? new FileError(error.message, this.#file, lines[index], time) : error;
      }
    });
  }

  /** Otherwise all the rows that say `NULL` would share one entity's history. */
  #clearMissingIds({ rows }: RowBatch): void {
    for (const name of this.#names) {
      if (name === this.#time) continue;
      for (const row of rows as Fields[]) {
        const id = row[name];
        if (typeof id === "string" && isMissingNumber(id)) row[name] = null;
      }
    }
  }

  get #isJson(): boolean {
    const format = this.flags.format ?? formatByExtension(this.#file);
    return format === "jsonl" || format === "json";
  }

  #roleOf(name: string): string {
    return name === this.#time ? "the time" : "an entity";
  }

  #checkHasOneRole(name: string): void {
    const { ignore = [], weight, field = [] } = this.flags;
    const refuse = (clash: string) => new Error(`${quote(name)} is ${this.#roleOf(name)}, so ${clash}`);
    if (ignore.some((left) => name === left || (this.#isJson && name.startsWith(`${left}.`)))) {
      throw refuse("--ignore cannot leave it out");
    }
    if (weight?.toLowerCase() === name.toLowerCase()) throw refuse("it cannot be the --weight");
    if (new Map(field).get(name) === "number") throw refuse("it is read as it is written; drop its --field");
  }

  #checkIsNoLabel(label: string | undefined): void {
    if (label === undefined || !this.#names.includes(label)) return;
    const reason = `${quote(label)} is ${this.#roleOf(label)}, so it cannot be the label`;
    throw new Error(`${reason}; name the label column with --label`);
  }

  #tickOff(unseen: Set<string>, { rows, lines }: RowBatch): void {
    for (const name of unseen) {
      if (rows.some((row) => Object.hasOwn(row as Fields, name))) {
        unseen.delete(name);
        continue;
      }
      rows.forEach((row, index) => {
        const inner = Object.keys(row).find((key) => key.startsWith(`${name}.`));
        if (inner === undefined) return;
        const reason = `it is ${this.#roleOf(name)}, but holds fields such as ${quote(inner)}; name one of them`;
        throw new FileError(reason, this.#file, lines[index], name);
      });
    }
  }

  #absence(name: string, columns: readonly string[]): string {
    const flag = name === this.#time ? "--time" : "--entity";
    return `there is no column ${quote(name)} for ${flag}; the columns are ${quoteList(columns)}`;
  }
}
