import { describe } from "../features/refusal.js";
import { isRecord } from "../features/type-guards.js";
import type { OptionsOf } from "./learner.js";
import * as v from "./option-schema.js";

/** Checks options, and fills in those that are absent or undefined. `owner` names whose they are, for the error. */
export function parseOptions<Entries extends v.ObjectEntries>(
  entries: Entries,
  given: unknown,
  owner: string,
  defaults?: Readonly<Record<string, unknown>>,
): OptionsOf<Entries> {
  if (!isRecord(given)) throw new TypeError(`options must be an object, not ${describe(given)}`);
  const unknown = Object.keys(given).find((name) => !Object.hasOwn(entries, name));
  if (unknown !== undefined) {
    throw new TypeError(
      `unknown option ${describe(unknown)} for ${owner}; it takes ${Object.keys(entries).join(", ")}`,
    );
  }
  const parsed: Record<string, unknown> = {};
  if (given.preset) defaults = { ...defaults, ...(entries.preset as { defaults?: object }).defaults };
  for (const name in entries) {
    const value = given[name] === undefined ? defaults?.[name] : given[name];
    const { value: output, issues } = v.parse(entries[name], value);
    if (issues) {
      const received = typeof value === "object" && value !== null ? "" : `, not ${describe(value)}`;
      throw new TypeError(`option "${name}" ${issues[0].message}${received}`);
    }
    if (output !== undefined) parsed[name] = output;
  }
  return parsed as OptionsOf<Entries>;
}

/** A list that its holder changed would no longer describe the model, and its save would not load. */
export function frozenOptions<Options>(entries: readonly [string, unknown][]): Options {
  const copies = entries.map(([name, value]) => [name, Array.isArray(value) ? Object.freeze([...value]) : value]);
  return Object.freeze(Object.fromEntries(copies));
}
