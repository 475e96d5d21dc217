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
  watchClassesApart(model.at("state").at("drift"));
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
