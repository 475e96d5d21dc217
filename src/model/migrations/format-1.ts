import { COUNT, type Saved } from "../../storage/saved.js";
import { migrateLearner } from "./format-1-learners.js";
import { format1Defaults } from "./format-1-options.js";

export function fromFormat1(model: Saved): void {
  const [options, state] = [model.at("options"), model.at("state")];
  pinOptions(options);
  weighRowsAsOne(state);
  startWarnings(model);
  startScoreHistory(state);
  watchClassesApart(state.at("drift"));
  model.assign({ readsAsFormat1: true });
  state.assign({ draftsAsFormat1: true });
  if (!state.at("learner").isAbsent) migrateLearner(state.at("learner"), options, model.at("predictOnly").flag());
}

function pinOptions(options: Saved): void {
  options.assign(format1Defaults(options.at("learner").value, options.at("mix").value));
  if (options.at("learner").value === "cfim") options.assign({ incremental: options.at("incremental").value ?? false });
}

function weighRowsAsOne(state: Saved): void {
  state.assign({ classWeights: state.at("classRows").value });
  const rule = state.at("decision");
  if (!rule.isAbsent) rule.assign({ sizes: rule.at("actual").value });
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

/** Format 1 watched all classes on one grid, so each starts a baseline of its own. The fields' habits are kept. */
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
