import * as v from "valibot";
import { describe } from "../../features/refusal.js";
import type { OptionsOf } from "../../learners/learner.js";
import { numberIn, oneOf, wholeNumberIn } from "../../learners/option-types.js";
import { BATCH_ROWS } from "./batches.js";
import type { Concept, GeneratedRow } from "./concept.js";
import { hyperplane } from "./hyperplane.js";
import { checkOptions, MAX_ROWS, randomFor, seedOption } from "./options.js";
import { type PaymentBatch, payments } from "./payments/payments.js";
import { rbf } from "./rbf.js";
import { changesAt, shareAt } from "./schedule.js";
import { sea } from "./sea.js";
import { stagger } from "./stagger.js";

export type GeneratorName = "sea" | "hyperplane" | "rbf" | "stagger";

export interface GenerateOptions {
  /** Default 10,000. */
  rows?: number;
  /** The same seed and options give the same rows. Default 1. */
  seed?: number;
  /** How one concept gives way to the next. "recurring" goes round the first three. Default "abrupt". */
  drift?: "none" | "abrupt" | "gradual" | "recurring";
  /** Rows from one change to the next. Default: a quarter of the stream, or a ninth if the drift is recurring. */
  driftEvery?: number;
  /** Rows that a change takes. Default: half of `driftEvery` if the drift is gradual, and otherwise 0. */
  driftWidth?: number;
  /** The chance that a row is labelled "rare". Several shares are passed through in turn. Default 0.05. */
  rareShare?: number | readonly number[];
  /** The chance that a row's label contradicts the concept. Default 0. */
  noise?: number;
  /** For "hyperplane" and "rbf": numbers in a row. Default 10. */
  features?: number;
  /** For "hyperplane" and "rbf": radians turned, or distance moved, in 1,000 rows. Default 0.1. */
  speed?: number;
}

interface GeneratedBatch {
  rows: GeneratedRow[];
  labels: ("rare" | "common")[];
}

const GENERATORS = { sea, hyperplane, rbf, stagger };
export const GENERATOR_NAMES = [...Object.keys(GENERATORS), "payments"];

const RECURRING_CONCEPTS = 3;
/** Enough for the overlapping changes of a gradual drift, and for every recurring concept. */
const CACHED_CONCEPTS = 16;

const share = numberIn(0, 1);
const shares = v.union([share, v.pipe(v.array(share), v.nonEmpty())]);
const entries = {
  rows: v.optional(wholeNumberIn(1, MAX_ROWS), 10_000),
  seed: seedOption,
  drift: v.optional(oneOf("none", "abrupt", "gradual", "recurring"), "abrupt"),
  driftEvery: v.optional(wholeNumberIn(1, MAX_ROWS)),
  driftWidth: v.optional(wholeNumberIn(0, MAX_ROWS)),
  rareShare: v.optional(
    v.pipe(
      v.custom<number | number[]>((given) => v.is(shares, given), "must be a number from 0 to 1, or a list of them"),
      v.transform((given) => [given].flat()),
    ),
    0.05,
  ),
  noise: v.optional(share, 0),
  features: v.optional(wholeNumberIn(2, 1_000)),
  speed: v.optional(numberIn(0, 1_000)),
};

type Settings = Required<OptionsOf<typeof entries>>;

/**
 * A drifting stream of the classes "rare" and "common". Rows are made as they are read, and each pass gives the same.
 *
 * @example
 * await evaluate(generate("sea", { rows: 20_000, drift: "gradual", rareShare: 0.02 }), [new Classifier()]);
 */
export function generate(name: GeneratorName, options?: GenerateOptions): Iterable<GeneratedBatch>;
/** A raw log of card payments, labelled "fraud" or "fine", for an `EventClassifier`. It has 100,000 rows by default. */
export function generate(name: "payments", options?: Pick<GenerateOptions, "rows" | "seed">): Iterable<PaymentBatch>;
export function generate(
  name: GeneratorName | "payments",
  options: GenerateOptions = {},
): Iterable<GeneratedBatch | PaymentBatch> {
  if (name === "payments") return payments(options);
  if (!GENERATOR_NAMES.includes(name)) {
    throw new TypeError(`unknown generator ${describe(name)}; choose ${GENERATOR_NAMES.join(", ")}`);
  }
  const settings = resolve(name, checkOptions(entries, options, "generate"));
  return { [Symbol.iterator]: () => batchesOf(name, settings) };
}

function resolve(name: GeneratorName, given: OptionsOf<typeof entries>): Settings {
  const refuse = (keys: (keyof Settings)[], reason: string): void => {
    const key = keys.find((each) => given[each] !== undefined);
    if (key !== undefined) throw new TypeError(`option "${key}" does not apply to ${reason}`);
  };
  const { rows, drift, features = 10, speed = 0.1 } = given;
  if (name === "sea" || name === "stagger") refuse(["features", "speed"], `the generator "${name}"`);
  if (drift === "none") refuse(["driftEvery", "driftWidth"], 'the drift "none"');
  if (drift === "abrupt") refuse(["driftWidth"], 'the drift "abrupt"; choose "gradual" or "recurring"');

  const stretches = { none: 1, abrupt: 4, gradual: 4, recurring: 3 * RECURRING_CONCEPTS }[drift];
  const { driftEvery = Math.ceil(rows / stretches) } = given;
  const { driftWidth = drift === "gradual" ? driftEvery / 2 : 0 } = given;
  if (driftWidth > driftEvery) {
    throw new RangeError(`option "driftWidth" must be at most "driftEvery", ${driftEvery}, not ${driftWidth}`);
  }
  return { ...given, driftEvery, driftWidth, features, speed };
}

function* batchesOf(name: GeneratorName, settings: Settings): Generator<GeneratedBatch, void> {
  const { rows, seed, drift, driftEvery, driftWidth, rareShare, noise, features, speed } = settings;
  const random = randomFor(name, seed);
  const cache: { index: number; concept: Concept }[] = [];
  const conceptOf = (index: number): Concept => {
    const slot = index % CACHED_CONCEPTS;
    if (cache[slot]?.index !== index) {
      const own = randomFor(`${name} concept ${index}`, seed);
      cache[slot] = { index, concept: GENERATORS[name]({ index, features, speed, random: own }) };
    }
    return cache[slot].concept;
  };

  for (let start = 0; start < rows; start += BATCH_ROWS) {
    const batch: GeneratedBatch = { rows: [], labels: [] };
    for (let row = start; row < Math.min(rows, start + BATCH_ROWS); row++) {
      const changes = changesAt(row, rows, driftEvery, driftWidth, random);
      const concept = conceptOf(drift === "recurring" ? changes % RECURRING_CONCEPTS : changes);
      // The label is drawn first, so that neither drift nor noise moves the rare share.
      const rare = random.fraction() < shareAt(row, rows, rareShare);
      const mislabelled = random.fraction() < noise;
      batch.rows.push(concept(rare !== mislabelled, row, random));
      batch.labels.push(rare ? "rare" : "common");
    }
    yield batch;
  }
}
