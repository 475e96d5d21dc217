/** Such as "Object", "Date" or "Map". Unlike `instanceof`, it knows a value from another realm. */
export function typeName(value: unknown): string {
  return Object.prototype.toString.call(value).slice(8, -1);
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeName(value) === "Object";
}

export function isFloat64Array(value: unknown): value is Float64Array {
  return typeName(value) === "Float64Array";
}

export function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && !(value instanceof DataView));
}
