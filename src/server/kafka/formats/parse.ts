import * as v from "valibot";
import { describe } from "../../../features/refusal.js";
import { readJson } from "../../read-json.js";
import { ServiceError } from "../../service.js";

/** Of every message that is JSON, other than a manifest. */
export const VERSION = 1;

export const invalid = (cause: string): ServiceError => new ServiceError("invalid", cause);

export const toJson = (message: object): string => JSON.stringify({ version: VERSION, ...message });

export function closed<Entries extends v.ObjectEntries>(
  entries: Entries,
): v.StrictObjectSchema<Entries, v.ErrorMessage<v.StrictObjectIssue>> {
  return v.strictObject(entries, ({ expected }) =>
    expected === "never" ? "is an unknown key" : expected === "Object" ? "must be an object" : "is missing",
  );
}

/** Fails with a `ServiceError` that names the cause. */
export function parseMessage<Schema extends v.GenericSchema>(
  schema: Schema,
  value: Buffer | null,
  latest = VERSION,
): v.InferOutput<Schema> {
  const message = parseJson(value);
  if (message?.version !== VERSION && message?.version !== latest) {
    throw invalid(`the message's "version" is ${describe(message?.version)}; this release reads version ${latest}`);
  }
  const parsed = v.safeParse(schema, message, { abortEarly: true });
  if (parsed.success) return parsed.output;
  const [issue] = parsed.issues;
  throw invalid(`${v.getDotPath(issue) ?? "the message"} ${issue.message}`);
}

function parseJson(value: Buffer | null): { version?: unknown } | null {
  if (value === null) throw invalid("the message has no value");
  try {
    return readJson(value) as { version?: unknown } | null;
  } catch (error) {
    throw invalid(`the message cannot be read as JSON: ${(error as Error).message}`);
  }
}
