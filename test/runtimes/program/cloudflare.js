import { Classifier } from "skewstream";
import job from "./job.json";
import saved from "./start.bin";
import { work } from "./work.js";

const { rows, labels } = job.core.stream;

function learnOneByOne(model, from, to) {
  for (let row = from; row < to; row++) model.learn(rows[row], labels[row]);
}

// A Worker may set no timer here, and the last of these rows fills a chunk.
const model = Classifier.load(saved);
learnOneByOne(model, 0, 100);

const routes = {
  "/work": () => work(job),
  "/learn": () => learnOneByOne(model, 100, 200) ?? null,
  "/predict": () => model.predictMany(rows),
  "/dispose": () => model.dispose() ?? null,
  "/globals": () => ({ process: typeof process, FinalizationRegistry: typeof FinalizationRegistry }),
  "/require": () => require("skewstream").Classifier === Classifier,
};

export default {
  fetch: async ({ url }) => Response.json(await routes[new URL(url).pathname]()),
};
