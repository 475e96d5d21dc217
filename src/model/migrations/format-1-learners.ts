import { COUNT, FINITE, type Saved } from "../../storage/saved.js";

/** Old evidence is taken for this many fair chunks. Any number gives the same total. */
const EVIDENCE_CHUNKS = 10;

/** Rewrites the state of `auto`, `boost` or `linear`. The other learners' states are as they were. */
export function migrateLearner(learner: Saved, options: Saved, predictOnly: boolean): void {
  const name = options.at("learner").value;
  if (name === "auto") migrateAuto(learner, options, predictOnly);
  else if (!predictOnly && (name === "boost" || name === "linear"))
    startReservoir(learner, name === "boost" ? learner : undefined);
}

function migrateAuto(auto: Saved, options: Saved, predictOnly: boolean): void {
  const [blend, concepts, mixture] = ["blend", "concepts", "mixture"].map((key) => auto.at(key));
  const usual = blend.at("usual").numbers(COUNT, COUNT);
  const usualLoss = concepts.at("usualLoss").value;
  auto.assign({ common: Math.max(0, usual.indexOf(Math.max(...usual))) });
  blend.assign({ swings: [0, 0, 0, 0] });
  concepts.assign({ usualLosses: [usualLoss, usualLoss] });
  if (predictOnly) return;

  const chunkSize = options.at("chunkSize").integer(COUNT);
  const calibrator = blend.at("calibrator");
  const gradient = calibrator
    .at("coefficients")
    .list(COUNT)
    .map(() => 0);
  calibrator.assign({
    evidence: asEvidence([...gradient, ...calibrator.at("curvature").numbers(COUNT, FINITE)], chunkSize),
  });
  mixture.assign({ evidence: asEvidence(mixture.at("products").numbers(COUNT, FINITE), chunkSize) });
  const mix = options.at("mix").list(COUNT);
  const boost = auto
    .at("members")
    .list(mix.length)
    .find((_, index) => mix[index].value === "boost");
  startReservoir(auto, boost?.at("learner"));
}

/** Format 1 summed over the rows of all classes, so the common side and the rare one start alike. */
function asEvidence(sums: readonly number[], chunkSize: number): object {
  const means = sums.map((total) => total / (EVIDENCE_CHUNKS * chunkSize));
  return {
    means: [means, means],
    chunks: [EVIDENCE_CHUNKS, EVIDENCE_CHUNKS],
    fairWeights: [chunkSize / 2, chunkSize / 2],
  };
}

/** The reservoir takes over the rows of `boost`'s archive, if there is one. */
function startReservoir(owner: Saved, boost: Saved | undefined): void {
  const rows = boost?.at("classShares").value ?? [];
  const strata = boost?.at("archive").value ?? [];
  boost?.assign({ lastRound: [boost.at("chunks").value, 0] });
  owner.assign({ reservoir: { clock: 0, surprise: 0, quiet: 0, usual: { rows, weights: rows }, strata } });
}
