import { COUNT, FINITE, type Saved } from "../../storage/saved.js";

/** Rewrites the state of `auto`, `boost` or `linear`. The other learners' states are as they were. */
export function migrateLearner(learner: Saved, options: Saved, predictOnly: boolean): void {
  const name = options.at("learner").value;
  if (name === "auto") migrateAuto(learner, options, predictOnly);
  else if (!predictOnly && (name === "boost" || name === "linear"))
    startReservoir(learner, name === "boost" ? learner : undefined);
}

function migrateAuto(auto: Saved, options: Saved, predictOnly: boolean): void {
  const [blend, concepts, mixture] = ["blend", "concepts", "mixture"].map((key) => auto.at(key));
  const usualLoss = concepts.at("usualLoss").value;
  concepts.assign({
    usualLosses: blend
      .at("usual")
      .list(COUNT)
      .map(() => usualLoss),
  });
  if (predictOnly) return;

  const calibrator = blend.at("calibrator");
  const gradient = calibrator
    .at("coefficients")
    .list(COUNT)
    .map(() => 0);
  calibrator.assign({ evidence: asEvidence([...gradient, ...calibrator.at("curvature").numbers(COUNT, FINITE)]) });
  mixture.assign({ evidence: asEvidence([...mixture.at("products").numbers(COUNT, FINITE), 0]) });
  const mix = options.at("mix").list(COUNT);
  const boost = auto
    .at("members")
    .list(mix.length)
    .find((_, index) => mix[index].value === "boost");
  startReservoir(auto, boost?.at("learner"));
}

function asEvidence(total: readonly number[]): object {
  return { total, waiting: total.map(() => 0), waited: 0 };
}

/** The reservoir takes over the rows of `boost`'s archive, if there is one. */
function startReservoir(owner: Saved, boost: Saved | undefined): void {
  const rows = boost?.at("classShares").value ?? [];
  const strata = boost?.at("archive").value ?? [];
  boost?.assign({ lastRound: [boost.at("chunks").value, 0] });
  owner.assign({ reservoir: { clock: 0, surprise: 0, quiet: 0, usual: { rows, weights: rows }, strata } });
}
