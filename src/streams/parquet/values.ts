import type { DecodedArray, SchemaElement } from "hyparquet";
import { DEFAULT_PARSERS, parseFloat16 } from "hyparquet/src/convert.js";
import type { FieldKind, FieldValue } from "../../features/row.js";
import type { TableColumn } from "../table.js";
import { clockOf, isoText, millisecondsOf } from "./times.js";

/** Turns values as they are stored into a row's. */
export interface Conversion {
  /** Whether `convert` gives a `Float64Array`. */
  readonly givesNumbers: boolean;
  convert(stored: DecodedArray): TableColumn;
}

/** A double holds any whole number of so many digits, and any power of ten up to the other. */
const EXACT_DIGITS = 15;
const EXACT_POWER = 22;

const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });

/** Strings and booleans stay what they are, whatever their `kind`. */
export function conversionOf(element: SchemaElement, kind: FieldKind | undefined, onInfinity: () => void): Conversion {
  const clock = clockOf(element);
  if (clock) {
    const nanoseconds = (stored: number | bigint) => clock.nanoseconds(BigInt(stored));
    return kind === "number"
      ? toNumbers((stored: number | bigint) => millisecondsOf(nanoseconds(stored)))
      : toValues((stored: number | bigint) => isoText(nanoseconds(stored), clock.shows));
  }
  const numbers = numberReader(element, onInfinity);
  if (!numbers) return toValues(element.type === "BOOLEAN" ? Boolean : textReader(element));
  if (kind === undefined || kind === "number") return { givesNumbers: true, convert: numbers };
  if (mayHoldLongIntegers(element)) return toValues((stored: StoredInteger) => String(integerOf(stored, element)));
  const spell = element.type === "FLOAT" ? spellFloat : String;
  return {
    givesNumbers: false,
    convert: (stored) => Array.from(numbers(stored), (value) => (Number.isNaN(value) ? null : spell(value))),
  };
}

/** Whether the column is of whole numbers that a double might round. */
export function mayHoldLongIntegers(element: SchemaElement): boolean {
  const decimal = decimalOf(element);
  if (decimal) return decimal.scale === 0 && decimal.precision > EXACT_DIGITS;
  return element.type === "INT64" && clockOf(element) === undefined;
}

function toNumbers<Stored>(read: (stored: Stored) => number): Conversion {
  return { givesNumbers: true, convert: (stored) => numbersFrom(stored, read) };
}

function toValues<Stored>(read: (stored: Stored) => FieldValue): Conversion {
  return { givesNumbers: false, convert: (stored) => Array.from(stored as ArrayLike<Stored>, read) };
}

function numbersFrom<Stored>(stored: DecodedArray, read: (stored: Stored) => number): Float64Array {
  const numbers = new Float64Array(stored.length);
  for (let at = 0; at < numbers.length; at++) numbers[at] = read(stored[at]);
  return numbers;
}

/** `undefined` for a column that is not of numbers. */
function numberReader(
  element: SchemaElement,
  onInfinity: () => void,
): ((stored: DecodedArray) => Float64Array) | undefined {
  const { type } = element;
  const finite = (numbers: Float64Array): Float64Array => {
    for (const infinity of [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY]) {
      for (let at = numbers.indexOf(infinity); at >= 0; at = numbers.indexOf(infinity, at)) {
        numbers[at] = Number.NaN;
        onInfinity();
      }
    }
    return numbers;
  };
  const scale = decimalOf(element)?.scale;
  if (scale !== undefined) {
    return (stored) => finite(numbersFrom(stored, (value: StoredInteger) => scaled(integerOf(value, element), scale)));
  }
  if (element.logical_type?.type === "FLOAT16") {
    return (stored) => finite(numbersFrom(stored, (bytes: Uint8Array) => parseFloat16(bytes) ?? Number.NaN));
  }
  if (type === "FLOAT" || type === "DOUBLE") return (stored) => finite(new Float64Array(stored as Float64Array));
  if (type === "INT32")
    return (stored) =>
      new Float64Array(isUnsigned(element) ? new Uint32Array(stored as Int32Array) : (stored as Int32Array));
  if (type === "INT64") return (stored) => longsAsNumbers(stored, isUnsigned(element));
  return undefined;
}

/** By halves, which is far quicker than making a `bigint` of each. */
function longsAsNumbers(stored: DecodedArray, unsigned: boolean): Float64Array {
  const { buffer, byteOffset, length } =
    stored instanceof BigInt64Array ? stored : BigInt64Array.from(stored as bigint[]);
  const halves = new Int32Array(buffer, byteOffset, 2 * length);
  const numbers = new Float64Array(length);
  for (let at = 0; at < length; at++) {
    const high = halves[2 * at + 1];
    numbers[at] = (unsigned ? high >>> 0 : high) * 2 ** 32 + (halves[2 * at] >>> 0);
  }
  return numbers;
}

/** Bytes are in two's complement, the highest first. */
type StoredInteger = number | bigint | Uint8Array;

function integerOf(stored: StoredInteger, element: SchemaElement): bigint {
  if (typeof stored !== "object") return isUnsigned(element) ? BigInt.asUintN(64, BigInt(stored)) : BigInt(stored);
  return BigInt.asIntN(8 * stored.length, BigInt(`0x0${hexOf(stored)}`));
}

/** The double that the decimal's text would give. */
function scaled(unscaled: bigint, scale: number): number {
  const whole = Number(unscaled);
  return Number.isSafeInteger(whole) && scale <= EXACT_POWER
    ? whole / POWERS_OF_TEN[scale]
    : Number(`${unscaled}e-${scale}`);
}

const POWERS_OF_TEN = Array.from({ length: EXACT_POWER + 1 }, (_, power) => Number(`1e${power}`));

function decimalOf({
  logical_type,
  converted_type,
  scale = 0,
  precision = 0,
}: SchemaElement): { scale: number; precision: number } | undefined {
  if (logical_type?.type === "DECIMAL") return logical_type;
  return converted_type === "DECIMAL" ? { scale, precision } : undefined;
}

function isUnsigned({ logical_type, converted_type }: SchemaElement): boolean {
  return logical_type?.type === "INTEGER" ? !logical_type.isSigned : converted_type?.startsWith("UINT") === true;
}

/** With the fewest digits that give the same 32 bits: 0.1, not 0.10000000149011612. */
function spellFloat(value: number): string {
  for (let digits = 1; ; digits++) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround(short) === value) return String(short);
  }
}

function textReader({ type, logical_type, converted_type }: SchemaElement): (bytes: Uint8Array) => string | null {
  if (logical_type?.type === "UUID") return DEFAULT_PARSERS.uuidFromBytes;
  if (type === "FIXED_LEN_BYTE_ARRAY") return hexOf;
  if (logical_type?.type === "STRING" || converted_type === "UTF8") return (bytes) => utf8.decode(bytes) || null;
  // Older writers store text as plain bytes. Other bytes must not all become the same replacement character.
  return (bytes) => {
    const text = utf8.decode(bytes);
    return text.includes("\ufffd") ? hexOf(bytes) : text || null;
  };
}

const HEX_OF_BYTE = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, "0"));

function hexOf(bytes: Uint8Array): string {
  let hex = "";
  for (const byte of bytes) hex += HEX_OF_BYTE[byte];
  return hex;
}
