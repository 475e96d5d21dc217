import { Batch, type Shape } from "../../../features/batch.js";
import type { State } from "../../../storage/container.js";
import { COUNT, type Saved } from "../../../storage/saved.js";
import { scratch } from "../../../wasm/heap.js";
import type { Definition, Learner, LearnerContext, LearnerStatus } from "../../learner.js";
import type { Scores } from "../../scoring/scores.js";
import { Adwin } from "./adwin.js";
import type { Base } from "./bases/base.js";
import { withOutputCodes } from "./bases/output-code.js";
import { BASES } from "./bases/registry.js";
import { Member } from "./member.js";
import { type EnsembleOptions, ensembleOptions, leveragingOptions } from "./options.js";
import { poissonWeights } from "./poisson.js";

const sinceReset = new Batch(scratch);

/** A member that cannot learn incrementally is refitted on at most this many chunks' worth of rows. */
const WINDOW_CHUNKS = 4;

interface Watched {
  readonly member: Member;
  readonly errors: Adwin;
  /** Rows learned since it was reset. */
  rows: number;
}

/** Online bagging: each member gives each row a Poisson weight, and a rise in any one's error resets the worst. */
class AdwinBagging implements Learner {
  private bag: Watched[] = [];
  private readonly window: Batch;

  constructor(
    private readonly base: Base,
    private readonly meanWeight: number,
    private readonly options: EnsembleOptions,
    private readonly context: LearnerContext,
  ) {
    this.window = new Batch(context.arena);
  }

  review(chunk: Batch, scores: Scores): void {
    const { bag } = this;
    const mistakes = bag.map(({ member }) => {
      const own = member.predict(chunk);
      scores.add(own, 1 / bag.length);
      return mistakesOf(own, chunk);
    });
    for (let row = 0; row < chunk.count; row++) {
      let hasRisen = false;
      for (let index = 0; index < bag.length; index++) {
        // The mistakes of a member that has just been reset are not its successor's.
        if (bag[index].rows > 0 && bag[index].errors.add(mistakes[index][row])) hasRisen = true;
      }
      if (hasRisen) this.resetWorst();
    }
  }

  learnChunk(chunk: Batch): void {
    while (this.bag.length < this.options.members) this.bag.push(this.recruit());
    if (!this.base.incremental) this.slideWindow(chunk);
    for (const watched of this.bag) {
      watched.rows += chunk.count;
      const rows = this.base.incremental ? chunk : this.latestRows(watched.rows);
      watched.member.learn(rows, poissonWeights(rows.count, this.meanWeight, this.context.random));
    }
  }

  predict(rows: Batch, scores: Scores): void {
    for (const { member } of this.bag) scores.add(member.predict(rows), 1 / this.bag.length);
  }

  status(): LearnerStatus {
    const weight = 1 / this.bag.length;
    const members = this.bag.map(({ member }) => ({ name: this.options.base, weight, age: member.age }));
    return { members, archive: this.window.count };
  }

  save(predictOnly: boolean): State {
    if (predictOnly) return { members: this.bag.map(({ member }) => member.save()) };
    const members = this.bag.map(({ member, errors, rows }) => ({ ...member.save(), errors: errors.save(), rows }));
    return { members, window: this.window.save() };
  }

  restore(saved: Saved, shape: Shape, predictOnly: boolean): void {
    for (const item of saved.at("members").list(this.options.members)) {
      const watched = this.recruit();
      this.bag.push(watched);
      watched.member.restore(item, shape);
      if (predictOnly) continue;
      watched.errors.restore(item.at("errors"));
      watched.rows = item.at("rows").integer([1, COUNT[1]]);
    }
    if (!predictOnly) this.window.restore(saved.at("window"), shape, this.windowSize);
  }

  private get windowSize(): number {
    return WINDOW_CHUNKS * this.context.chunkSize;
  }

  private recruit(): Watched {
    return { member: new Member(this.base, this.context), errors: new Adwin(), rows: 0 };
  }

  private resetWorst(): void {
    const rates = this.bag.map(({ errors }) => errors.mean);
    const worst = rates.indexOf(Math.max(...rates));
    this.bag[worst].member.free();
    this.bag[worst] = this.recruit();
  }

  private slideWindow(chunk: Batch): void {
    const { window } = this;
    const excess = window.count + chunk.count - this.windowSize;
    if (excess > 0) window.dropFirst(excess);
    window.widen(chunk.width);
    window.classCount = chunk.classCount;
    window.append(chunk);
  }

  private latestRows(count: number): Batch {
    const { window } = this;
    if (count >= window.count) return window;
    return sinceReset.reset(window).appendRange(window, window.count - count, window.count);
  }
}

/** 1 for each row whose class another outscores. Classes that share an output code's bit tie, which is no mistake. */
function mistakesOf(scores: Scores, { labels, count }: Batch): Uint8Array {
  const shares = scores.block.view;
  const truth = labels.view;
  const { stride } = scores;
  return new Uint8Array(count).map((_, row) =>
    Number(shares[truth[row] * stride + row] < shares[scores.best(row) * stride + row]),
  );
}

/** Bifet et al., "New Ensemble Methods for Evolving Data Streams", KDD 2009. */
export const ozaBagAdwin: Definition<typeof ensembleOptions> = {
  name: "oza-bag-adwin",
  refusesWeights: true,
  options: ensembleOptions,
  create: (options, context) => new AdwinBagging(BASES[options.base], 1, options, context),
};

/** Bifet, Holmes and Pfahringer, "Leveraging Bagging for Evolving Data Streams", ECML PKDD 2010. */
export const leveragingBag: Definition<typeof leveragingOptions> = {
  name: "leveraging-bag",
  refusesWeights: true,
  options: leveragingOptions,
  create(options, context) {
    const base = BASES[options.base];
    return new AdwinBagging(options.outputCodes ? withOutputCodes(base) : base, 6, options, context);
  },
};
