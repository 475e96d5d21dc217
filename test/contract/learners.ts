import { describe, onTestFinished } from "vitest";
import { Classifier } from "../../src/index.js";
import { ALL_LEARNERS } from "../../src/learners/baselines/registry.js";
import { LEARNERS } from "../../src/learners/registry.js";
import { DRIFT_VARIANTS } from "../learners/baselines/drift/variants.js";
import { shortOrSoak } from "../soak.js";

/** The options of every learner that the contract holds, by title. There are no exemptions. */
const UNDER_CONTRACT = [
  ...new Map([
    ...ALL_LEARNERS.map((learner) => [learner.name, { learner }]),
    ["cfim, with fixed trees", { learner: "cfim", incremental: false, iterations: 1 }],
    ...DRIFT_VARIANTS,
  ]),
];

/** Without the baselines, which are there to be compared with. */
export const CORE = UNDER_CONTRACT.filter(([, { learner }]) =>
  LEARNERS.some(({ name }) => name === (learner.name ?? learner)),
);

/** For the slow parts of the contract, which the baselines meet in `.ci/slow`. */
export const CORE_OR_ALL = shortOrSoak(CORE, UNDER_CONTRACT);

export const loadAny = (bytes) => Classifier.load(bytes, { learners: ALL_LEARNERS });

export const CHUNK = 100;

/** Defines tests once for each learner. `create(options)` makes a model that lasts until its test ends. */
export function forEachLearner(defineTests, learners = UNDER_CONTRACT) {
  describe.each(learners)("%s", (_title, chosen) => {
    const create = (options = {}) => {
      const model = new Classifier({ ...chosen, chunkSize: CHUNK, ...options });
      onTestFinished(() => model.dispose());
      return model;
    };
    const train = ({ rows, labels, weights }, options = {}) => {
      const model = create(options);
      model.learnMany(rows, labels, { weights });
      return model;
    };
    defineTests({ create, train });
  });
}
