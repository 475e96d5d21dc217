import * as v from "valibot";
import { saltOf } from "../../features/keys.js";
import { describe } from "../../features/refusal.js";
import { isRecord } from "../../features/type-guards.js";
import type { OptionsOf } from "../../learners/learner.js";
import { wholeNumberIn } from "../../learners/option-types.js";
import { Random } from "../../math/random.js";

export const MAX_ROWS = 100_000_000;

export const seedOption = v.optional(wholeNumberIn(Number.MIN_SAFE_INTEGER, Number.MAX_SAFE_INTEGER), 1);

/** Each purpose gets its own numbers, so that a stream, its thinning and a model may all share a seed. */
export function randomFor(purpose: string, seed: number): Random {
  return new Random(saltOf(`${purpose} ${seed}`));
}

export function checkOptions<Entries extends v.ObjectEntries>(
  entries: Entries,
  given: unknown,
  owner: string,
): OptionsOf<Entries> {
  if (!isRecord(given)) throw new TypeError(`${owner} takes an object of options, not ${describe(given)}`);
  const result = v.safeParse(v.strictObject(entries), given, { abortEarly: true });
  if (result.success) return result.output;
  const [{ path, type, message, input }] = result.issues;
  const name = String(path?.[0].key);
  if (!Object.hasOwn(entries, name)) {
    throw new TypeError(`${owner} has no option ${describe(name)}; it takes ${Object.keys(entries).join(", ")}`);
  }
  if (type === "strict_object") throw new TypeError(`${owner} needs the option "${name}"`);
  throw new TypeError(`option "${name}" ${message}, not ${describe(input)}`);
}
