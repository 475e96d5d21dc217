/** 1 or 0 for a boolean, or for one that is spelt out in any case, as files hold them. */
export function truthOf(value: unknown): number | undefined {
  if (typeof value === "boolean") return Number(value);
  return typeof value === "string" && /^(true|false)$/i.test(value) ? Number(value.length === 4) : undefined;
}
