import { floodsNewClass } from "../../learners/priors/class-shares.js";
import { sum } from "../../math/arithmetic.js";
import { exp, log } from "../../math/exp-log.js";
import type { State } from "../../storage/container.js";
import { COUNT, type Saved } from "../../storage/saved.js";
import type { Rule } from "./rule.js";
import type { ScoredChunk } from "./score-histogram.js";
import { binOf, countFrom, ScoreHistogram, thresholdAt } from "./score-histogram.js";

/** The past fades over this many rare rows, since they are what the evidence is short of. */
const MEMORY = 1_000;
/** The rare rows at which the histogram's best threshold counts as much as the formula's. */
const EVEN_TRUST = 100;
/** The rows of one chunk often err together, so a chunk's rare rows count as no more than this many. */
const SUPPORT_PER_CHUNK = 10;
/** Kappa starts at 0.5, with the weight of this many rare rows. */
const PRIOR_ROWS = 5;

/**
 * Chooses the labels that maximise Cohen's kappa.
 *
 * For calibrated scores, that is the class with the highest p - (1 - kappa) * share, which takes few rows to estimate.
 * With two classes, the threshold moves from there toward the one that did best, which needs no calibration.
 */
export class AdaptiveThreshold implements Rule {
  /** Faded rows by actual class. */
  private sizes: number[] = [];
  /** Faded weights: by actual class, by chosen class, and of the rows where the two agreed. */
  private actual: number[] = [];
  private chosen: number[] = [];
  private agreed = 0;
  /** The rare rows behind the histogram, counted so. */
  private support = 0;
  /** Of class 1, while there are two. */
  private readonly histogram = new ScoreHistogram();
  /** (1 - kappa) * share, by class. */
  private handicaps: number[] = [];
  /** Of two classes, class 1 is chosen above this probability. */
  private boundary = 0.5;

  choose(probabilities: Float64Array, start: number, classCount: number): number {
    if (classCount === 2) return probabilities[start + 1] > this.boundary ? 1 : 0;
    const { handicaps } = this;
    let best = 0;
    let highest = Number.NEGATIVE_INFINITY;
    for (let label = 0; label < classCount; label++) {
      const gain = probabilities[start + label] - (label < handicaps.length ? handicaps[label] : 0);
      if (gain > highest) {
        best = label;
        highest = gain;
      }
    }
    return best;
  }

  threshold(classCount: number, positive: number): number | null {
    if (classCount !== 2) return null;
    return positive === 1 ? this.boundary : 1 - this.boundary;
  }

  /** Returns the chunk's rows and weights by class, which saves its caller counting them again. */
  update(chunk: ScoredChunk): { sizes: number[]; actual: number[] } {
    const { probabilities, labels, weights, count, classCount } = chunk;
    const sizes = new Array<number>(classCount).fill(0);
    const actual = new Array<number>(classCount).fill(0);
    if (count === 0) return { sizes, actual };
    let chosen = new Array<number>(classCount).fill(0);
    let agreed = 0;
    for (let row = 0; row < count; row++) {
      const choice = this.choose(probabilities, row * classCount, classCount);
      sizes[labels[row]]++;
      actual[labels[row]] += weights[row];
      chosen[choice] += weights[row];
      if (choice === labels[row]) agreed += weights[row];
    }
    const isRepresentative = !floodsNewClass(this.sizes, sizes);
    if (isRepresentative) this.support += Math.min(SUPPORT_PER_CHUNK, count - Math.max(...sizes));
    // Counting such a chunk as right keeps the threshold near that of argmax.
    else [chosen, agreed] = [actual, sum(actual)];
    const kept = MEMORY / (MEMORY + count - Math.max(...sizes));
    const blend = (old: number[], added: number[]) => added.map((rows, at) => kept * (old[at] ?? 0) + rows);
    this.sizes = blend(this.sizes, sizes);
    this.actual = blend(this.actual, actual);
    this.chosen = blend(this.chosen, chosen);
    this.agreed = kept * this.agreed + agreed;

    const total = sum(this.actual);
    const rareRows = sum(this.sizes) - Math.max(...this.sizes);
    const kappa = (rareRows * this.kappaSoFar(total) + PRIOR_ROWS / 2) / (rareRows + PRIOR_ROWS);
    this.handicaps = this.actual.map((own) => ((1 - kappa) * own) / total);
    if (classCount === 2) {
      if (isRepresentative) this.histogram.add(chunk, 1, kept);
      this.placeBoundary(rareRows);
    }
    return { sizes, actual };
  }

  private placeBoundary(rareRows: number): void {
    const calibrated = (1 + this.handicaps[1] - this.handicaps[0]) / 2;
    const { threshold, gain } = this.bestThreshold(calibrated);
    // By luck the best threshold gains a few rows' worth. Many more show that the scores are not calibrated.
    const support = Math.min(this.support, rareRows);
    const evidence = support + (gain * support) ** 2;
    const trust = evidence / (evidence + EVEN_TRUST);
    const logOdds = (1 - trust) * logit(calibrated) + trust * logit(threshold);
    this.boundary = 1 / (1 + exp(-logOdds));
  }

  save(predictOnly: boolean): State {
    const { handicaps, boundary, sizes, actual, chosen, agreed, support } = this;
    if (predictOnly) return { handicaps, boundary };
    return { handicaps, boundary, sizes, actual, chosen, agreed, support, histogram: this.histogram.save() };
  }

  restore(saved: Saved, classCount: number, predictOnly: boolean): void {
    this.handicaps = saved.at("handicaps").numbers([0, classCount], [0, 1]);
    this.boundary = saved.at("boundary").number([0, 1]);
    if (predictOnly) return;
    this.sizes = saved.at("sizes").numbers(this.handicaps.length, COUNT);
    this.actual = saved.at("actual").numbers(this.handicaps.length, COUNT);
    this.chosen = saved.at("chosen").numbers(this.handicaps.length, COUNT);
    this.agreed = saved.at("agreed").number(COUNT);
    this.support = saved.at("support").number(COUNT);
    this.histogram.restore(saved.at("histogram"));
  }

  private kappaSoFar(total: number): number {
    const byChance = sum(this.actual.map((own, label) => (own * this.chosen[label]) / total));
    const kappa = (this.agreed - byChance) / (total - byChance);
    return kappa > 0 ? Math.min(1, kappa) : 0;
  }

  /** The threshold that would have had the highest kappa, and how much higher than at `preferred`. */
  private bestThreshold(preferred: number): { threshold: number; gain: number } {
    const { positives, negatives, low, high } = this.histogram;
    const allPositives = countFrom(positives, low, high);
    const allNegatives = countFrom(negatives, low, high);
    const home = binOf(preferred);
    let best = home;
    let highest = 0;
    let atHome = 0;
    // A cut that flags no row, or every row, has a kappa of 0.
    for (let cut = high - 1, hits = 0, alarms = 0, kappa = 0; cut > low; cut--) {
      if (positives[cut] + negatives[cut] > 0) {
        hits += positives[cut];
        alarms += negatives[cut];
        const flagged = hits + alarms;
        kappa =
          (2 * (hits * allNegatives - alarms * allPositives)) /
          (flagged * allNegatives + (allPositives + allNegatives - flagged) * allPositives);
      }
      // The toll on distance settles ties, and near-ties that rest on rows long faded.
      const merit = kappa - 1e-5 * Math.abs(cut - home);
      if (cut === home && merit > 0) atHome = merit;
      if (merit > highest) {
        best = cut;
        highest = merit;
      }
    }
    return { threshold: best === home ? preferred : thresholdAt(best), gain: highest - atHome };
  }
}

function logit(probability: number): number {
  return log((probability + Number.EPSILON) / (1 - probability + Number.EPSILON));
}
