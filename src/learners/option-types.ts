import * as v from "./option-schema.js";

// Every check is a `custom` one, since each further kind of schema adds to the core's size.

export function isNumberIn(given: unknown, least: number, most: number): given is number {
  return typeof given === "number" && given >= least && given <= most;
}

export function numberIn(least: number, most: number): v.GenericSchema<number> {
  return v.custom((given) => isNumberIn(given, least, most), `must be a number from ${least} to ${most}`);
}

export function wholeNumberIn(least: number, most: number): v.GenericSchema<number> {
  return v.custom(
    (given) => isNumberIn(given, least, most) && Number.isInteger(given),
    `must be a whole number from ${least} to ${most}`,
  );
}

export function oneOf<const Choice extends string>(...choices: Choice[]): v.GenericSchema<Choice> {
  return v.custom((given) => choices.includes(given as Choice), `must be one of ${quoted(choices)}`);
}

export function flag(): v.GenericSchema<boolean> {
  return v.custom((given) => typeof given === "boolean", "must be true or false");
}

/** `faultOf` says what is wrong with a value, if anything is. */
export function checkedBy<Value>(faultOf: (given: unknown) => string | undefined): v.GenericSchema<Value> {
  return v.custom(
    (given) => faultOf(given) === undefined,
    (given) => `${faultOf(given)}`,
  );
}

/** Any value, for an option that is checked elsewhere. */
export function unchecked<Value = unknown>(): v.GenericSchema<Value> {
  return checkedBy(() => undefined);
}

export function quoted(choices: readonly string[]): string {
  return choices.map((choice) => `"${choice}"`).join(", ");
}
