import type { Unpacked } from "../storage/container.js";
import { COUNT, type Saved } from "../storage/saved.js";

/** Each step rewrites a model of one format version as one of the next. The first takes version 1. */
const MIGRATIONS: readonly ((model: Saved) => void)[] = [fromVersion1];

/** Brings a model of any released format to today's, so that the `restore` methods know only that. */
export function migrate({ version, saved }: Unpacked): Saved {
  for (const step of MIGRATIONS.slice(version - 1)) step(saved);
  return saved;
}

function fromVersion1(model: Saved): void {
  weighRowsAsOne(model.at("state"));
  startWarnings(model);
  startScoreHistory(model.at("state"));
  watchClassesApart(model.at("state").at("drift"));
}

function weighRowsAsOne(state: Saved): void {
  state.assign({ classWeights: state.at("classRows").value });
}

function startWarnings(model: Saved): void {
  model.assign({ fieldWarnings: [] });
  model.at("state").assign({ classWarnings: [] });
}

/** The histogram of a rule that had one lets `setDecision` work at once. The adaptive rule's is of class 1 of two. */
function startScoreHistory(state: Saved): void {
  state.assign({ runs: [0, 0] });
  const rule = state.at("decision");
  if (rule.isAbsent || rule.at("histogram").isAbsent) return;
  const positive = rule.at("positive").value ?? (state.at("classRows").list(COUNT).length === 2 ? 1 : -1);
  if (positive === -1) return;
  const [positives, negatives] = ["positives", "negatives"].map((key) => rule.at("histogram").at(key).shareArray());
  state.assign({ history: { positive, outcomes: { positives, negatives } } });
}

/** Version 1 watched all classes on one grid, so each starts a baseline of its own. The fields' habits are kept. */
function watchClassesApart(drift: Saved): void {
  if (drift.isAbsent || drift.at("loss").isAbsent) return;
  for (const kind of ["labelled", "unlabelled"]) {
    const habits = drift.at(kind).at("habits");
    for (const habit of habits.list(COUNT)) habit.assign({ volatility: habit.at("unrest").value, inflation: 1 });
    drift.assign({ [`${kind}Habits`]: habits.value, classes: [] });
  }
  drift.at("unlabelled").assign({ ratios: [] });
  const rows = drift.at("loss").at("rows").value;
  drift.at("loss").assign({ weight: rows, weightSquares: rows });
}
