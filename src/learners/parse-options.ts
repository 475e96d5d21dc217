import * as v from "valibot";
import { describe } from "../features/refusal.js";
import type { OptionsOf } from "./learner.js";

export function isRecord(value: unknown): value is Record<string, unknown> {
  return describe(value) === "an object";
}

/** An option given as undefined counts as absent. */
function withDefaults(given: object, defaults: object): object {
  return { ...defaults, ...Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)) };
}

/** Checks options, and fills in the defaults. `owner` names whose they are, for the error. */
export function parseOptions<Entries extends v.ObjectEntries>(
  entries: Entries,
  given: unknown,
  owner: string,
  defaults?: object,
): OptionsOf<Entries> {
  if (!isRecord(given)) throw new TypeError(`options must be an object, not ${describe(given)}`);
  const unknown = Object.keys(given).find((name) => !Object.hasOwn(entries, name));
  if (unknown !== undefined) {
    throw new TypeError(
      `unknown option ${describe(unknown)} for ${owner}; it takes ${Object.keys(entries).join(", ")}`,
    );
  }
  const result = v.safeParse(v.object(entries), defaults ? withDefaults(given, defaults) : given, { abortEarly: true });
  if (result.success) return result.output;
  const [{ path, message, input }] = result.issues;
  const received = typeof input === "object" && input !== null ? "" : `, not ${describe(input)}`;
  throw new TypeError(`option "${String(path?.[0].key)}" ${message}${received}`);
}
