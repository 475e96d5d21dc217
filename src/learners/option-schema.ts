// The three functions of valibot that the core needs, without the translated and detailed issues that make them large.
// A `custom` schema follows valibot's protocol, so code outside the core can put it inside valibot's own schemas.
import type * as v from "valibot";

export type { GenericSchema, ObjectEntries } from "valibot";

interface Issue {
  readonly input: unknown;
  readonly message: string;
}

/** A value on its way through a schema. */
interface Dataset {
  value: unknown;
  typed?: boolean;
  issues?: Issue[];
}

type Run = (dataset: Dataset) => Dataset;

/** Accepts what `check` does. */
export function custom<Value>(
  check: (given: unknown) => boolean,
  message: string | ((given: unknown) => string),
): v.GenericSchema<Value> {
  return schemaOf(({ value }) =>
    check(value)
      ? { value, typed: true }
      : { value, issues: [{ input: value, message: typeof message === "string" ? message : message(value) }] },
  );
}

/** Also accepts `undefined`, and replaces it with the default or with what a default that is a function returns. */
export const optional = ((wrapped: v.GenericSchema, fallback?: unknown): v.GenericSchema =>
  schemaOf(({ value = typeof fallback === "function" ? fallback() : fallback }) =>
    value === undefined ? { value } : parse(wrapped, value),
  )) as typeof v.optional;

export function parse(schema: v.GenericSchema, value: unknown): Dataset {
  return (schema["~run"] as Run)({ value });
}

function schemaOf<Value>(run: Run): v.GenericSchema<Value> {
  return { "~run": run } as unknown as v.GenericSchema<Value>;
}
