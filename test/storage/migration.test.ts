import { readFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { Classifier } from "../../src/index.js";
import { expectSound } from "../contract/expectations.js";
import { split } from "./layout.js";

const read = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url));

function load(bytes) {
  const model = Classifier.load(bytes);
  onTestFinished(() => model.dispose());
  return model;
}

/** What commit 2289606 gave its members, and the sampling that stands for its archive. */
// biome-ignore format: a table
const FORMAT_1_MEMBERS = {
  linear: { rate: 1, weights: 2 ** 19 },
  boost: {
    trees: 96, treesPerChunk: 6, depth: 5, rate: 0.3, l2: 1.5, bins: 31, sparseFeatures: 256, sampleSize: 1_000,
    chunksPerRound: 1, memory: 4_000, evenShare: 0.004,
  },
  "huwrs-ip": {
    members: 8, subspace: [0.3, 0.7], bins: 15, sparseFeatures: 256, maxDepth: 24, minLeaf: 4, classlessWeight: false,
    archiveSize: 2_000, selection: "naive-bayes", selectAbove: 0.5, forgetting: "oldest",
    bagging: false, driftFactor: 2, minRareRows: 0, maxFill: 1,
  },
  cfim: {
    members: 3, purity: 0.995, minSplit: 12, maxDepth: 8, iterations: 1, sparseFeatures: 2_048, weighting: "balanced",
    driftMargin: 0.1, rareRatio: 0.1, minCommonRows: 200, rareSet: true, misclassifiedSet: true, incremental: false,
  },
};

// An option that a member gains later fails this until the migration pins it too.
test.each(["auto.v1.full", "auto.v1.predict-only", "auto-two-members.v1.full"])(
  "%s gets format 1's members and their options, and keeps them in its next save",
  (stem) => {
    const bytes = read(`${stem}.skew`);
    const { mix, memberOptions } = JSON.parse(split(bytes).json).options;
    expect(memberOptions).toBeUndefined();
    const model = load(bytes);
    expect(model.options).toMatchObject({ mix, archiveSize: 8_000 });
    expect(model.options.memberOptions).toEqual(Object.fromEntries(mix.map((name) => [name, FORMAT_1_MEMBERS[name]])));
    expect(split(model.save()).version).toBe(2);
    expect(load(model.save()).options).toEqual(model.options);
  },
);

test.each(["linear", "auto", "auto-two-members", "auto-resting"])(
  "%s of format 1 goes on through long runs of one class, and saves on the way",
  (stem) => {
    const { rows, labels } = JSON.parse(read(`${stem}.v1.json`).toString());
    let model = load(read(`${stem}.v1.full.skew`));
    const before = model.status().learned;
    const classes = [...new Set(labels)];
    for (const label of classes) {
      model = load(model.save());
      const own = rows.filter((_, row) => labels[row] === label);
      model.learnMany(
        Array.from({ length: 100 }, (_, row) => own[row % own.length]),
        Array(100).fill(label),
      );
    }
    expect(model.status().learned).toBe(before + 100 * classes.length);
    expectSound(model, rows);
  },
);
