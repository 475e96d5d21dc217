import { isDeepStrictEqual } from "node:util";
import { isAmong, undeclared } from "../../features/classes.js";
import { describe } from "../../features/refusal.js";
import type { Label } from "../../features/row.js";
import { Classifier } from "../../model/classifier.js";
import { format1Defaults } from "../../model/migrations/format-1-options.js";
import { type ClassifierOptions, type ResolvedOptions, resolveOptions } from "../../model/options.js";
import { OPTION_LIMITS } from "../limits.js";
import { ServiceError } from "../service.js";

/** The save of a model that has learned nothing. Its size is checked before any memory is spent on it. */
export function createEmpty(given: Record<string, unknown>): { options: ResolvedOptions; bytes: Uint8Array } {
  try {
    checkSize(resolveOptions(given as ClassifierOptions).options);
    const model = new Classifier(given as ClassifierOptions);
    const bytes = model.save();
    model.dispose();
    return { options: model.options, bytes };
  } catch (error) {
    throw error instanceof TypeError ? new ServiceError("invalid", error.message) : error;
  }
}

export function checkInstallable({ predictOnly, options }: { predictOnly: boolean; options: ResolvedOptions }): void {
  if (predictOnly) throw new ServiceError("invalid", "a predict-only model cannot learn; send a full save");
  checkSize(options);
}

function checkSize(options: Readonly<Record<string, unknown>>): void {
  for (const member of Object.values(options.memberOptions ?? {})) checkSize(member);
  for (const [option, most] of Object.entries(OPTION_LIMITS)) {
    if (Number(options[option]) > most) {
      throw new ServiceError("invalid", `option "${option}" is ${options[option]}; a server allows at most ${most}`);
    }
  }
}

/** A model may be created again with the same options, or with feedback settings alone. */
export function checkRecreation(
  name: string,
  held: ResolvedOptions,
  given: ResolvedOptions,
  sent: { options: object; feedback: object | undefined },
): void {
  if (sent.feedback !== undefined && Object.keys(sent.options).length === 0) return;
  const differing = differingOptions(held, given);
  if (differing.length === 0) return;
  // The request that created a model under format 1's defaults still names that model.
  const defaults = format1Defaults(given.learner, "mix" in sent.options ? given.mix : undefined);
  const unsent = Object.entries(defaults).filter(([option]) => !(option in sent.options));
  if (differingOptions(held, { ...given, ...Object.fromEntries(unsent) }).length === 0) return;
  const cause = `the model "${name}" exists with other options (${differing.join(", ")})`;
  throw new ServiceError("conflict", `${cause}; to change only its feedback settings, send them alone`);
}

function differingOptions(held: ResolvedOptions, given: ResolvedOptions): string[] {
  // As JSON values, so that neither the order of keys nor an undefined one counts.
  const [one, other] = [held, given].map((options) => JSON.parse(JSON.stringify(options)));
  return Object.keys({ ...one, ...other }).filter((key) => !isDeepStrictEqual(one[key], other[key]));
}

/** Otherwise every row that expires would be refused. */
export function checkDeclared(defaultLabel: Label | undefined, { classes }: ResolvedOptions): void {
  if (defaultLabel === undefined || isAmong(defaultLabel, classes)) return;
  throw new ServiceError("invalid", `feedback.defaultLabel ${undeclared(defaultLabel, classes)}`);
}

/** What a snapshot says of its classes. */
export interface SnapshotClasses {
  readonly options: ResolvedOptions;
  readonly classes: readonly Label[];
}

/** A default label in another spelling would show only weeks later, as a class of its own. */
export function checkDefaultLabel(defaultLabel: Label | undefined, { options, classes }: SnapshotClasses): void {
  checkDeclared(defaultLabel, options);
  if (options.classes !== undefined) return;
  if (defaultLabel === undefined || classes.length < 2 || isAmong(defaultLabel, classes)) return;
  const cause = `feedback.defaultLabel is ${describe(defaultLabel)}, which is no class of this snapshot`;
  throw new ServiceError("invalid", `${cause}; change the setting first`);
}
