import type { Batch, Shape } from "../../features/batch.js";
import type { Schema } from "../../features/schema.js";
import type { Histograms } from "../../learners/estimators/histograms.js";
import type { BinnedRows } from "../../learners/preprocessing/grid.js";
import { log } from "../../math/exp-log.js";
import type { State } from "../../storage/container.js";
import { COUNT, type Saved } from "../../storage/saved.js";
import type { Arena } from "../../wasm/heap.js";
import { Autocorrelation } from "./autocorrelation.js";
import { Baseline, rowsIn } from "./baseline.js";
import { CLOCK_STEPS, type FieldProfile, type FieldProfiles } from "./field-profiles.js";
import type { OwnerOf } from "./frequent-keys.js";
import { addRanks, MOST_RATIO } from "./rank-cusum.js";
import { UNNAMED, Watchlist } from "./watchlist.js";

// Distances are squared Hellinger distances, from 0 to 2. By chance alone, one is a chi-squared variable times
// (1/n1 + 1/n2) / 4. Its mean runs high, and its tail long, where bins hold few rows. A column has moved past
//   inflation * (1.5 * (bins in use - 1) + 40) * (1/n1 + 1/n2) / 4 + 0.02 + 3 * volatility
// so one that is autocorrelated, or that keeps moving, must move further.
const MEAN_ALLOWANCE = 1.5;
const TAIL_ALLOWANCE = 40;
/** About a shift of 0.3 standard deviations. Enough rows make any difference significant. */
const LEAST_DISTANCE = 0.02;
/** Once a change is certain, a field is named at this share of its limit. */
const NAMING_SHARE = 0.7;
const VOLATILITY_RATE = 1 / 16;
const VOLATILITY_ALLOWANCE = 3;
/** A class with a smaller share of the rows is rare. */
const RARE_SHARE = 0.1;
/** A log-likelihood ratio, less the log of the number of fields. bench/drift.ts counts its false alarms. */
const CUSUM_LIMIT = 11;
/** The least lasting shift that a CUSUM finds, about 0.6 standard deviations. */
const CUSUM_DISTANCE = 0.1;
export const MOST_NAMED = 16;

/** The worst that a window shows of one field. */
interface Finding {
  /** Its distance as a share of its limit. */
  alarm: number;
  /** How far it moved, where it may be named. */
  size: number;
  excess: number;
  stepped: boolean;
}

/** Most fields show nothing, and have no entry. */
type Findings = Map<FieldProfile, Finding>;

/** Tests windows of rows against the rows since the last change, column by column. */
export class FieldWatch {
  /** Windows since the fit, that one included. At 0 it awaits a fit. */
  private age = 0;
  private profiles: FieldProfile[] = [];
  /** By column. */
  private profileOf: FieldProfile[] = [];
  private readonly watchlist: Watchlist;
  private readonly baseline: Baseline;
  private readonly autocorrelation = new Autocorrelation();
  /** The CUSUMs of a rare class. */
  private ratios: number[] = [];

  constructor(
    arena: Arena,
    schema: Schema,
    private readonly known: FieldProfiles,
  ) {
    this.watchlist = new Watchlist(arena, schema);
    this.baseline = new Baseline(arena);
  }

  get isFitted(): boolean {
    return this.age > 0;
  }

  forget(): void {
    this.age = 0;
  }

  /** `share` is the part of the stream that such rows make up. */
  fit(rows: Batch, ownerOf: OwnerOf, share = 1): void {
    const { watchlist, baseline, autocorrelation } = this;
    const isRare = share < RARE_SHARE;
    this.forget();
    watchlist.fit(rows, ownerOf, isRare);
    this.adoptProfiles();
    const { binned, histograms } = watchlist.tally(rows);
    autocorrelation.reset(histograms.columnCount);
    this.measure(binned, isRare);
    this.ratios = [];
    baseline.reset(histograms.columnCount);
    this.age = 1;
    // Keys chosen from a few rows are commoner in those than they will be again.
    if (this.profiles.length === 0 || (isRare && rows.entryCount > 0)) return;
    baseline.add(histograms);
    baseline.settle();
  }

  /** If the rows have changed, returns the fields that moved, most moved first, as places in the schema. */
  test(rows: Batch, share = 1): number[] | undefined {
    const { baseline, profiles } = this;
    if (profiles.length === 0) return undefined;
    const isRare = share < RARE_SHARE;
    const { binned, histograms } = this.watchlist.tally(rows);
    if (isRare) addRanks(this.ratios, binned, baseline);
    baseline.add(histograms);
    const findings: Findings = new Map();
    if (!isRare) this.examine(histograms, findings, isRare);
    if (isRare || rowsIn(baseline.recent) > binned.count) this.examine(baseline.recent, findings, isRare);
    if (isRare) this.examineRanks(findings);
    baseline.settle();
    // Measuring at ages 2, 4, 8... costs next to nothing, and dilutes a step that lay within the first window.
    if (Number.isInteger(Math.log2(++this.age)) || (isRare && this.age < 32)) this.measure(binned, isRare);
    const rate = share * VOLATILITY_RATE;
    for (const profile of profiles) profile.volatility -= rate * profile.volatility;
    let hasChanged = false;
    for (const [profile, { alarm, excess, stepped }] of findings) {
      profile.volatility += rate * excess;
      if (stepped) profile.steps = Math.min(profile.steps + 1, CLOCK_STEPS);
      hasChanged ||= alarm > 1;
    }
    if (!hasChanged) return undefined;
    return profiles
      .map((profile) => ({ field: profile.field, size: findings.get(profile)?.size ?? 0 }))
      .filter(({ field, size }) => size > 0 && field !== UNNAMED)
      .sort((a, b) => b.size - a.size)
      .slice(0, MOST_NAMED)
      .map(({ field }) => field);
  }

  save(): State {
    const { age, watchlist, baseline, autocorrelation, ratios } = this;
    if (!this.isFitted) return { age };
    return { age, ratios, columns: watchlist.save(), baseline: baseline.save(), runs: autocorrelation.save() };
  }

  /** The profiles must be restored first. */
  restore(saved: Saved, shape: Shape): void {
    this.age = saved.at("age").integer(COUNT);
    if (!this.isFitted) return;
    const grid = this.watchlist.restore(saved.at("columns"), shape);
    this.baseline.restore(saved.at("baseline"), grid);
    this.autocorrelation.restore(saved.at("runs"), grid.columnCount);
    this.ratios = saved.at("ratios").numbers([0, 2 * grid.columnCount], [1, MOST_RATIO]);
    this.adoptProfiles();
  }

  private adoptProfiles(): void {
    this.profileOf = this.watchlist.fields.map((field) => this.known.of(field));
    this.profiles = [...new Set(this.profileOf)];
  }

  private measure(binned: BinnedRows, isRare: boolean): void {
    this.autocorrelation.measure(binned);
    if (isRare) return;
    for (const profile of this.profiles) profile.inflation = 1;
    this.profileOf.forEach((profile, column) => {
      profile.inflation = Math.max(profile.inflation, this.autocorrelation.inflation(column));
    });
  }

  /** How many of a column's rows are worth one independent row. A clock's are worth none. */
  private inflation(column: number, isRare: boolean): number {
    const profile = this.profileOf[column];
    if (profile.steps === CLOCK_STEPS && (isRare || this.watchlist.constant[column])) return Number.POSITIVE_INFINITY;
    const own = this.autocorrelation.inflation(column);
    // Estimates run high by chance, and a CUSUM would take that much longer.
    return isRare ? Math.max(1, own / 1.5, profile.inflation / 1.5) : own;
  }

  private examine(later: Histograms, findings: Findings, isRare: boolean): void {
    const { reference } = this.baseline;
    const comparison = reference.compare(later);
    const distances = comparison.distances.view;
    const noise = comparison.noise.view;
    const unit = (1 / rowsIn(reference) + 1 / rowsIn(later)) / 4;
    for (let column = 0; column < reference.columnCount; column++) {
      const distance = distances[column] * distances[column];
      if (distance < LEAST_DISTANCE) continue;
      const { volatility } = this.profileOf[column];
      const chance = this.inflation(column, isRare) * (MEAN_ALLOWANCE * noise[column] + TAIL_ALLOWANCE * unit);
      const alarm = distance / (chance + LEAST_DISTANCE + VOLATILITY_ALLOWANCE * volatility);
      const finding = this.note(findings, column, alarm, distance - noise[column]);
      finding.excess = Math.max(finding.excess, distance - chance / 2);
    }
  }

  private examineRanks(findings: Findings): void {
    this.profileOf.forEach(({ volatility }, column) => {
      const ratio = Math.max(this.ratios[2 * column], this.ratios[2 * column + 1]) / this.profiles.length;
      if (ratio < 10) return;
      const allowance = 1 + (VOLATILITY_ALLOWANCE * volatility) / CUSUM_DISTANCE;
      const alarm = log(ratio) / (CUSUM_LIMIT * this.inflation(column, true) * allowance);
      this.note(findings, column, alarm, alarm);
    });
  }

  private note(findings: Findings, column: number, alarm: number, size: number): Finding {
    const profile = this.profileOf[column];
    const finding = findings.get(profile) ?? { alarm: 0, size: 0, excess: 0, stepped: false };
    findings.set(profile, finding);
    finding.alarm = Math.max(finding.alarm, alarm);
    finding.stepped ||= this.watchlist.constant[column] && alarm > 1;
    if (alarm > NAMING_SHARE) finding.size = Math.max(finding.size, size);
    return finding;
  }
}
