import { isLabel } from "../features/classes.js";
import { describe } from "../features/refusal.js";
import { isRecord } from "../features/type-guards.js";
import { checkWeight } from "../features/weight.js";
import { type Label, type LearnManyOptions, type LearnOptions, type Prediction, type Row, RowError } from "../index.js";
import type { Entrant } from "./protocols/runner.js";
import { isProbability } from "./score-sheet.js";

/** A learner of your own, to evaluate. Both methods must be synchronous, and leave the row as it is. */
export interface CustomLearner {
  /** Names it in results and errors. Default: `learner-N`, by its place in the list. */
  readonly name?: string;
  /** `options` comes with each row that counts as other than one. */
  learn(row: Row, label: Label, options?: LearnOptions): void;
  /** `null` is no answer, and counts as a mistake. */
  predict(row: Row): Label | null | { label: Label | null; probabilities?: Readonly<Record<string, number>> };
}

/** Gives a user's learner the methods of a Classifier, and checks all that it returns. */
export class CustomEntrant implements Entrant {
  readonly classesVary = true;
  readonly options: Entrant["options"];

  /** `place` counts from 1. */
  constructor(
    private readonly learner: CustomLearner,
    place: number,
    options: Omit<Entrant["options"], "learner">,
  ) {
    if (isPromise(learner)) throw new TypeError(`learner ${place} is a Promise; await it first`);
    if (typeof learner !== "object" || learner === null) {
      const expected = "a Classifier or an object with learn and predict";
      throw new TypeError(`learner ${place} must be ${expected}, not ${describe(learner)}`);
    }
    if ("create" in learner && !("learn" in learner)) {
      throw new TypeError(`learner ${place} is a definition; pass new Classifier({ learner }) in its place`);
    }
    const { name = `learner-${place}` } = learner;
    if (typeof name !== "string") {
      throw new TypeError(`the name of learner ${place} must be a string, not ${describe(name)}`);
    }
    for (const method of ["learn", "predict"] as const) {
      if (typeof learner[method] !== "function")
        throw new TypeError(`learner ${describe(name)} has no ${method} method`);
    }
    this.options = { ...options, learner: name };
  }

  learnMany(rows: readonly Row[], labels: ArrayLike<Label>, { weights }: LearnManyOptions = {}): void {
    for (let i = 0; i < rows.length; i++) {
      if (!isLabel(labels[i])) throw new RowError(`a label must be ${A_LABEL}, not ${describe(labels[i])}`, i);
      const options = weights === undefined || weights[i] === 1 ? [] : [{ weight: weightAt(weights, i) }];
      this.call("learn", i, () => this.learner.learn(rows[i], labels[i], ...options));
    }
  }

  predictMany(rows: readonly Row[]): Prediction[] {
    return rows.map((row, i) =>
      this.read(
        this.call("predict", i, () => this.learner.predict(row)),
        i,
      ),
    );
  }

  observe(): void {}

  private call(method: string, row: number, run: () => unknown): unknown {
    let returned: unknown;
    try {
      returned = run();
    } catch (cause) {
      const message = cause instanceof Error ? cause.message : describe(cause);
      throw Object.assign(this.fault(`failed in ${method}: ${message}`, row), { cause });
    }
    if (!isPromise(returned)) return returned;
    // Left unhandled, its rejection would end the process and bury the error below.
    returned.then(undefined, () => {});
    throw this.fault(`returned a Promise from ${method}, which must be synchronous`, row);
  }

  private read(answer: unknown, row: number): Prediction {
    if (answer === null || isLabel(answer)) return { label: answer, probabilities: {} };
    if (!isRecord(answer)) {
      throw this.fault(`must predict a label, null or { label, probabilities }, not ${describe(answer)}`, row);
    }
    const { label, probabilities: given } = answer;
    if (label !== null && !isLabel(label)) {
      throw this.fault(`must predict a label that is null, ${A_LABEL}, not ${describe(label)}`, row);
    }
    if (!isRecord(given ?? {})) {
      throw this.fault(`must give probabilities as an object keyed by class, not ${describe(given)}`, row);
    }
    // A copy, since the learner may fill the same object again before this row is scored.
    const probabilities = { ...(given as Record<string, number> | undefined) };
    for (const [name, value] of Object.entries(probabilities)) {
      if (isProbability(value)) continue;
      throw this.fault(`must give ${describe(name)} a probability from 0 to 1, not ${describe(value)}`, row);
    }
    const total = Object.values(probabilities).reduce((sum, value) => sum + value, 0);
    // Otherwise log loss would reward a learner for calling every class likely.
    if (total > 0 && Math.abs(total - 1) > ROUNDING) {
      throw this.fault(`must give probabilities that sum to 1, not ${total.toPrecision(3)}`, row);
    }
    return { label, probabilities };
  }

  private fault(reason: string, row: number): RowError {
    return new RowError(`learner ${describe(this.options.learner)} ${reason}`, row);
  }
}

const ROUNDING = 0.01;
const A_LABEL = "a string, a finite number or a boolean";

function weightAt(weights: ArrayLike<number>, row: number): number {
  try {
    return checkWeight(weights[row]);
  } catch (error) {
    throw new RowError((error as Error).message, row);
  }
}

function isPromise(value: unknown): value is PromiseLike<unknown> {
  return typeof (value as PromiseLike<unknown> | null | undefined)?.then === "function";
}
