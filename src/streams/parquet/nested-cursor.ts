import type { SchemaTree } from "hyparquet";
import { assembleColumn } from "hyparquet/src/assemble.js";
import { convert, DEFAULT_PARSERS } from "hyparquet/src/convert.js";
import { getMaxDefinitionLevel } from "hyparquet/src/schema.js";
import type { AsyncPages } from "hyparquet/src/types.js";
import type { FieldValue } from "../../features/row.js";
import type { Chunk } from "./chunks.js";
import { type Page, pagesOf } from "./pages.js";
import { type Column, isVariant } from "./schema.js";
import type { Conversion } from "./values.js";

/** Reads a row group's column of lists, maps or variants. */
export class NestedCursor {
  readonly #leaves: LeafCursor[];
  /** The structs around the column, without their other members. */
  readonly #tree: SchemaTree;

  constructor(
    private readonly column: Column,
    chunks: readonly Chunk[],
    conversions: readonly Conversion[],
  ) {
    this.#leaves = chunks.map((chunk, at) => new LeafCursor(chunk, conversions[at]));
    this.#tree = column.path.slice(1).reduceRight((inner, outer) => ({ ...outer, children: [inner] }));
  }

  /** The next rows, as `JSON.parse` would give them. */
  take(count: number): unknown[] {
    const leaves = new Map(this.#leaves.map((leaf) => [leaf.name, leaf.take(count)]));
    const inner = this.column.path.slice(2);
    const rows = assembleColumn(this.#tree, leaves, DEFAULT_PARSERS, 0, count);
    const values = rows.map((row) => inner.reduce((struct, { element }) => struct?.[element.name] ?? null, row));
    return this.#leaves.some((leaf) => leaf.isInVariant) ? values.map(asJson) : values;
  }
}

/** hyparquet decodes a variant by itself, to values that include `bigint`s and `Date`s. */
function asJson(value: unknown): unknown {
  const exactly = (_: string, part: unknown) => {
    if (typeof part !== "bigint") return part;
    return Number.isSafeInteger(Number(part)) ? Number(part) : String(part);
  };
  return JSON.parse(JSON.stringify(value ?? null, exactly));
}

/** Cuts a leaf's pages at the ends of rows, which need not be the ends of pages. */
class LeafCursor {
  readonly name: string;
  readonly isInVariant: boolean;
  readonly #pages: Iterator<Page, void>;
  readonly #presentLevel: number;
  #page: Page | undefined;
  #entry = 0;
  #value = 0;

  constructor(chunk: Chunk, conversion: Conversion) {
    const { decoder } = chunk;
    this.name = decoder.pathInSchema.join(".");
    this.isInVariant = decoder.schemaPath.some(isVariant);
    this.#pages = pagesOf(
      chunk,
      this.isInVariant ? { convert: (stored) => Array.from(convert(stored, decoder) as FieldValue[]) } : conversion,
    );
    this.#presentLevel = getMaxDefinitionLevel(decoder.schemaPath);
  }

  take(count: number): AsyncPages {
    const [values, definitions, repetitions]: [FieldValue[], number[], number[]] = [[], [], []];
    let rows = 0;
    for (let page = this.#current(); page; page = this.#current()) {
      const repetition = page.repetitionLevels[this.#entry] ?? 0;
      if (repetition === 0 && rows++ === count) break;
      const definition = page.definitionLevels[this.#entry++] ?? this.#presentLevel;
      repetitions.push(repetition);
      definitions.push(definition);
      if (definition !== this.#presentLevel) continue;
      const value = page.values[this.#value++];
      values.push(Number.isNaN(value) ? null : value);
    }
    if (rows < count) throw new Error("the column has fewer rows than its row group");
    return {
      data: [values],
      skipped: 0,
      definitionLevels: new Uint32Array(definitions),
      repetitionLevels: new Uint32Array(repetitions),
    };
  }

  #current(): Page | undefined {
    while (!this.#page || this.#entry === (this.#page.definitionLevels.length || this.#page.values.length)) {
      const next = this.#pages.next();
      if (next.done) return undefined;
      [this.#page, this.#entry, this.#value] = [next.value, 0, 0];
    }
    return this.#page;
  }
}
