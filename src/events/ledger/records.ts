import { ExtendedRow } from "../../features/row-source.js";
import { type Fields, setField } from "../event-reader.js";
import type { FieldCatalogue } from "../field-catalogue.js";

// A record is an event as it was scored: a header, its entities' keys as f64, its history as a byte a feature, its
// catalogued numbers as a place and an f64 each, and its other fields as JSON. Numbers are little-endian.
const SCORED_AT = 0;
const LABELLED_AT = 8;
const WEIGHT = 16;
const LABEL = 20;
const CODE_COUNT = 22;
const NUMBER_COUNT = 24;
const SERVED = 25;
const STANDS_FOR = 27;
const POSITION = 31;
const KEYS = 39;
const NUMBER_BYTES = 9;

const utf8 = new TextEncoder();
const text = new TextDecoder();
const cell = new DataView(new ArrayBuffer(8));
let draft = new Uint8Array(1_024);
let lastDrafted = draft;
let draftView = new DataView(draft.buffer);

/** What a labelled event's record says of its label. */
export interface Verdict {
  /** A place among the machine's classes. */
  readonly label: number;
  readonly weight: number;
  readonly time: number;
  /** Where the label was in its host's log. */
  readonly position: number;
}

/** What became of an event that another process predicted. */
export interface Serving {
  /** The place of the label that it was given among the machine's classes, or -1. */
  readonly served: number;
  /** Multiplies its label's weight. An event that was drawn for an audit stands for those that were not. */
  readonly standsFor: number;
}

const NOT_SERVED: Serving = { served: -1, standsFor: 1 };

/** Packs events into bytes, and unpacks them. A record that it makes holds until it makes another. */
export class Records {
  private readonly firstCode: number;
  private readonly keys: number[] = [];

  constructor(
    private readonly entityCount: number,
    private readonly catalogue: Pick<FieldCatalogue, "numbers" | "placeOf">,
    private readonly derivedNames: readonly string[],
  ) {
    this.firstCode = KEYS + 8 * entityCount;
  }

  pack(keys: readonly number[], row: ExtendedRow, time: number, serving = NOT_SERVED): Uint8Array {
    const { fields, codes, firstCode, codeCount } = row;
    let at = this.firstCode + codeCount;
    reserve(at + NUMBER_BYTES * this.catalogue.numbers.length);
    draftView.setFloat64(SCORED_AT, time, true);
    // The last word runs into the keys, which come after it.
    for (let word = LABELLED_AT; word < KEYS; word += 4) draftView.setInt32(word, 0);
    draftView.setInt16(SERVED, serving.served, true);
    draftView.setFloat32(STANDS_FOR, serving.standsFor, true);
    draftView.setUint16(CODE_COUNT, codeCount, true);
    for (let entity = 0; entity < keys.length; entity++) draftView.setFloat64(KEYS + 8 * entity, keys[entity], true);
    for (let to = this.firstCode, from = firstCode, bytes = draft; to < at; to++) bytes[to] = codes[from++];
    let others: Fields | undefined;
    for (const name in fields) {
      const value = fields[name];
      const place = typeof value === "number" ? this.catalogue.placeOf(name) : undefined;
      if (place === undefined) {
        others ??= {};
        setField(others, name, value);
        continue;
      }
      draft[at] = place;
      draftView.setFloat64(at + 1, value as number, true);
      draft[NUMBER_COUNT]++;
      at += NUMBER_BYTES;
    }
    if (others === undefined) return drafted(at);
    const json = JSON.stringify(others);
    reserve(at + 3 * json.length);
    return draft.subarray(0, at + utf8.encodeInto(json, draft.subarray(at)).written);
  }

  rowOf(record: Uint8Array): ExtendedRow {
    const codeCount = uint16At(record, CODE_COUNT);
    const numbers = this.firstCode + codeCount;
    const json = numbers + NUMBER_BYTES * record[NUMBER_COUNT];
    const fields: Fields = json < record.length ? JSON.parse(text.decode(record.subarray(json))) : {};
    for (let at = numbers; at < json; at += NUMBER_BYTES) {
      setField(fields, this.catalogue.numbers[record[at]], doubleAt(record, at + 1));
    }
    return new ExtendedRow(fields, this.derivedNames, record, this.firstCode, codeCount);
  }

  /** They hold until the next call. */
  keysOf(record: Uint8Array): number[] {
    const { keys } = this;
    for (let entity = 0; entity < this.entityCount; entity++) keys[entity] = doubleAt(record, KEYS + 8 * entity);
    return keys;
  }

  /** Whether its parts fit its length and today's lists. Its fields may still be ones that no model takes. */
  isWellFormed(record: Uint8Array): boolean {
    const codeCount = uint16At(record, CODE_COUNT);
    const numbers = this.firstCode + codeCount;
    const json = numbers + NUMBER_BYTES * record[NUMBER_COUNT];
    if (!(json <= record.length && codeCount <= this.derivedNames.length)) return false;
    for (let at = numbers; at < json; at += NUMBER_BYTES) if (record[at] >= this.catalogue.numbers.length) return false;
    return servingOf(record).standsFor >= 1 && Number.isFinite(scoredAt(record)) && Number.isFinite(labelledAt(record));
  }
}

export function scoredAt(record: Uint8Array): number {
  return doubleAt(record, SCORED_AT);
}

export function labelledAt(record: Uint8Array): number {
  return doubleAt(record, LABELLED_AT);
}

export function verdictOf(record: Uint8Array): Verdict {
  const position = doubleAt(record, POSITION);
  return { label: uint16At(record, LABEL), weight: floatAt(record, WEIGHT), time: labelledAt(record), position };
}

export function servingOf(record: Uint8Array): Serving {
  return { served: (uint16At(record, SERVED) << 16) >> 16, standsFor: floatAt(record, STANDS_FOR) };
}

export function withVerdict(record: Uint8Array, { label, weight, time, position }: Verdict): Uint8Array {
  const copy = copyOf(record);
  draftView.setFloat64(LABELLED_AT, time, true);
  draftView.setFloat32(WEIGHT, weight, true);
  draftView.setUint16(LABEL, label, true);
  draftView.setFloat64(POSITION, position, true);
  return copy;
}

export function withScoredAt(record: Uint8Array, time: number): Uint8Array {
  const copy = copyOf(record);
  draftView.setFloat64(SCORED_AT, time, true);
  return copy;
}

function copyOf(record: Uint8Array): Uint8Array {
  reserve(record.length);
  draft.set(record);
  return drafted(record.length);
}

/** Most records of a stream have one length, and a new view costs as much as packing one. */
function drafted(length: number): Uint8Array {
  if (lastDrafted.length !== length) lastDrafted = draft.subarray(0, length);
  return lastDrafted;
}

function reserve(length: number): void {
  if (length <= draft.length) return;
  const grown = new Uint8Array(2 * length);
  grown.set(draft);
  draft = lastDrafted = grown;
  draftView = new DataView(grown.buffer);
}

function uint16At(record: Uint8Array, at: number): number {
  return record[at] | (record[at + 1] << 8);
}

function int32At(record: Uint8Array, at: number): number {
  return uint16At(record, at) | (uint16At(record, at + 2) << 16);
}

function floatAt(record: Uint8Array, at: number): number {
  cell.setInt32(0, int32At(record, at), true);
  return cell.getFloat32(0, true);
}

/** A view for each record would cost more than the copy. */
function doubleAt(record: Uint8Array, at: number): number {
  cell.setInt32(0, int32At(record, at), true);
  cell.setInt32(4, int32At(record, at + 4), true);
  return cell.getFloat64(0, true);
}
