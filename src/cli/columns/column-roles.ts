import * as v from "valibot";
import type { FieldKind } from "../../index.js";
import { quote } from "../../streams/file-error.js";
import { FileError } from "../../streams/read-rows.js";
import { FIELD_KINDS, type FileFlags } from "../flags/file-flags.js";
import { columnFields, type Model } from "../models/model.js";

const rolesSchema = v.object({
  label: v.optional(v.string()),
  weight: v.optional(v.string()),
  ignore: v.optional(v.array(v.string()), []),
  /** Kinds of columns that appeared after the model's own options were fixed. */
  lateKinds: v.optional(v.array(v.tuple([v.string(), v.picklist(FIELD_KINDS)])), []),
  /** How long a model of events has each label held back. */
  delay: v.optional(v.union([v.pipe(v.number(), v.safeInteger(), v.minValue(0)), v.string()])),
});

/** How a model's files are read. It is kept in the model's metadata, under `columns`. */
export type ColumnRoles = v.InferOutput<typeof rolesSchema>;

export function savedRoles(model: Model, path: string): ColumnRoles {
  const result = v.safeParse(rolesSchema, model.metadata.columns ?? {});
  if (result.success) return result.output;
  throw new FileError('"columns" in its metadata is not as skewstream train writes it', path);
}

/** The saved roles with this command's flags added, in a fixed order, so that equal models save to equal bytes. */
export function combineRoles(
  model: Model,
  saved: ColumnRoles,
  flags: FileFlags & Pick<ColumnRoles, "delay">,
): ColumnRoles {
  const label = flags.label ?? saved.label;
  const ignore = new Set([...saved.ignore, ...(flags.ignore ?? [])]);
  // A former label column would give the answer away.
  if (saved.label !== undefined && saved.label.toLowerCase() !== label?.toLowerCase()) ignore.add(saved.label);
  if (label !== undefined) ignore.delete(label);
  // Ignoring the weight column ends the weighting. A former one often follows the class, so it is no field either.
  const weight = flags.weight ?? (saved.weight !== undefined && ignore.has(saved.weight) ? undefined : saved.weight);
  if (saved.weight !== undefined) ignore.add(saved.weight);
  if (weight !== undefined) ignore.delete(weight);

  const lateKinds = new Map(saved.lateKinds);
  const fields = columnFields(model);
  const kinds = new Map([...Object.entries(fields), ...lateKinds, ...Object.entries(model.options.fields)]);
  for (const [name, kind] of new Map(flags.field)) {
    const known = kinds.get(name);
    if (known === undefined) lateKinds.set(name, kind);
    else if (known !== kind) {
      throw new Error(`--field contradicts the model, where ${quote(name)} is of kind ${known}, not ${kind}`);
    }
  }
  const roles = { label, weight, ignore: [...ignore].sort(), lateKinds: [...lateKinds].sort() };
  const delay = flags.delay ?? saved.delay;
  return delay === undefined ? roles : { ...roles, delay };
}

/** The kinds to read a file with, so that its first values do not decide afresh. */
export function columnKinds(model: Model, { lateKinds }: ColumnRoles): Record<string, FieldKind> {
  const learned = Object.entries(columnFields(model)).flatMap(([name, kind]) =>
    // To a reader, `text` means only that the cells stay strings.
    kind === "sparse" ? [] : [[name, kind === "string" ? "text" : kind]],
  );
  return { ...Object.fromEntries([...learned, ...lateKinds]), ...model.options.fields };
}
