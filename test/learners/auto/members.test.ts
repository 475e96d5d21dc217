import { describe, expect, onTestFinished, test } from "vitest";
import { Classifier } from "../../../src/index.js";
import { RECIPES } from "../../../src/learners/auto/recipes.js";
import { split } from "../../storage/layout.js";
import { COMMON, RARE } from "../chunks.js";
import { classifierAfter } from "../models.js";
import { balancedAccuracy, brierOf, cloud, learn, normal, rareProbabilities, rowsOf, sourceOf } from "./streams.js";

const EVERY_MEMBER = Object.keys(RECIPES);

function load(bytes) {
  const model = Classifier.load(bytes);
  onTestFinished(() => model.dispose());
  return model;
}

/** Twenty readings of one level. The class shows only in their small differences. */
function readings(random) {
  const label = random.fraction() < 0.2 ? RARE : COMMON;
  const level = normal(random);
  const shift = (column) => (label === RARE ? (column % 2 ? 0.8 : -0.8) : 0);
  return [label, ...Array.from({ length: 20 }, (_, column) => level + 0.03 * (normal(random) + shift(column)))];
}

test.each([1, 2])("with seed %i, `logistic` wins on correlated numbers, and the mixture follows it", (seed) => {
  const source = sourceOf(seed, readings);
  const chunks = Array.from({ length: 6 }, () => source(200));
  const later = source(500);
  const [logistic, others, all] = [["logistic"], ["linear", "boost"], ["linear", "boost", "logistic"]].map((mix) =>
    classifierAfter({ seed, mix, chunkSize: 200 }, ...chunks),
  );
  const loss = (model) => brierOf(rareProbabilities(model, later), later);
  expect(loss(logistic)).toBeLessThan(0.5 * loss(others));
  expect(loss(all)).toBeLessThan(0.5 * loss(others));
  expect(all.status().members[2].weight).toBeGreaterThan(0.7);
});

test("every member at once learns, saves, loads and goes on alike", () => {
  const source = sourceOf(1, cloud);
  const chunks = Array.from({ length: 4 }, () => source(100, 0.2, 4));
  const model = classifierAfter({ mix: EVERY_MEMBER, chunkSize: 100, restBelow: 0 }, ...chunks);
  const later = source(300, 0.2, 4);
  const { members } = model.status();
  expect(members.map(({ name }) => name)).toEqual(EVERY_MEMBER);
  expect(members.reduce((total, { weight }) => total + weight, 0)).toBeCloseTo(1);
  expect(balancedAccuracy(model, later)).toBeGreaterThan(0.9);

  const [full, small] = [false, true].map((predictOnly) => load(model.save({ predictOnly })));
  for (const loaded of [full, small])
    expect(loaded.predictMany(rowsOf(later))).toEqual(model.predictMany(rowsOf(later)));
  for (const each of [model, full]) learn(each, later);
  expect(Buffer.from(full.save()).equals(model.save())).toBe(true);
});

describe("memberOptions", () => {
  const source = sourceOf(1, cloud);
  const chunks = Array.from({ length: 2 }, () => source(100, 0.2, 2));
  const probe = source(20, 0.2, 2);
  const trained = (options) => classifierAfter({ chunkSize: 100, ...options }, ...chunks);

  test.each([
    ["linear", { rate: 0.01 }],
    ["boost", { depth: 1 }],
    ["slow-boost", { depth: 1 }],
    ["logistic", { sampleSize: 20 }],
    ["huwrs-ip", { maxDepth: 1 }],
    ["huwrs", { maxDepth: 1 }],
    ["cfim", { maxDepth: 1 }],
    ["naive-bayes", { bins: 2 }],
  ])("%s honours %j", (name, own) => {
    const [plain, tuned] = [{}, { [name]: own }].map((memberOptions) => trained({ mix: [name], memberOptions }));
    expect(tuned.options.memberOptions).toEqual({ [name]: { ...plain.options.memberOptions[name], ...own } });
    expect(rareProbabilities(tuned, probe)).not.toEqual(rareProbabilities(plain, probe));
  });

  test("an undefined option takes its default as a member, not the learner's own", () => {
    const memberOptions = { cfim: { members: undefined }, boost: undefined };
    expect(classifierAfter({ memberOptions }).options).toEqual(classifierAfter({}).options);
  });

  test.each([
    [null, /^option "memberOptions" must map each member's name to an object of its options, not null$/],
    [[], /^option "memberOptions" must map/],
    [{ linear: 3 }, /^option "memberOptions" must map/],
    [{ lienar: {} }, /unknown option "lienar" for "memberOptions"; it takes linear, boost/],
    [{ huwrs: {} }, /unknown option "huwrs" for "memberOptions"/],
    [{ linear: { depth: 3 } }, /unknown option "depth" for member "linear"/],
    [{ boost: { archiveSize: 100 } }, /unknown option "archiveSize" for member "boost"/],
    [{ boost: { depth: 0 } }, /option "depth" must be a whole number .* not 0$/],
  ])("%j is refused", (memberOptions, message) => {
    expect(() => new Classifier({ memberOptions })).toThrow(TypeError);
    expect(() => new Classifier({ memberOptions })).toThrow(message);
  });

  test("they cannot be changed afterwards, lists included, and the caller's own are left alone", () => {
    const subspace = [0.2, 0.4];
    const { memberOptions } = classifierAfter({ memberOptions: { "huwrs-ip": { subspace } } }).options;
    subspace[0] = 0;
    const own = memberOptions["huwrs-ip"];
    expect(own.subspace).toEqual([0.2, 0.4]);
    expect([memberOptions, own, own.subspace].map(Object.isFrozen)).toEqual([true, true, true]);
  });

  test("a save holds every option of every member", () => {
    const { memberOptions } = JSON.parse(split(trained({ mix: EVERY_MEMBER }).save()).json).options;
    for (const [name, { options, role }] of Object.entries(RECIPES)) {
      // `preset` and `retrainBelow` have no default: absence is a setting. Only side members have their own archive.
      const unsaved = role === "side" ? ["preset", "retrainBelow"] : ["archiveSize"];
      const wanted = Object.keys(options).filter((option) => !unsaved.includes(option));
      expect(Object.keys(memberOptions[name]), name).toEqual(wanted);
    }
  });

  test("a changed default does not change a saved model", () => {
    const model = trained({ mix: ["linear"] });
    const bytes = model.save();
    RECIPES.linear.defaults = { rate: 0.01 };
    onTestFinished(() => void delete RECIPES.linear.defaults);
    expect(classifierAfter({}).options.memberOptions.linear.rate).toBe(0.01);
    const loaded = load(bytes);
    for (const each of [model, loaded]) learn(each, chunks[0]);
    expect(loaded.options).toEqual(model.options);
    expect(rareProbabilities(loaded, probe)).toEqual(rareProbabilities(model, probe));
  });
});

describe('with lead "slow"', () => {
  const options = { mix: ["slow-boost", "logistic", "linear"], chunkSize: 100 };
  const statusOf = (model, member) => model.status().members.find(({ name }) => name === member);

  test("on numbers a quick member neither votes nor learns, which it otherwise always does", () => {
    const source = sourceOf(1, readings);
    const chunks = Array.from({ length: 12 }, () => source(100));
    expect(statusOf(classifierAfter(options, ...chunks), "linear").age).toBe(0);
    const model = classifierAfter({ ...options, lead: "slow" }, ...chunks);
    expect(statusOf(model, "linear")).toEqual({ name: "linear", weight: 0, age: expect.toSatisfy((age) => age > 3) });
    const [loaded, later] = [load(model.save()), source(250)];
    for (const each of [model, loaded]) learn(each, later);
    expect(Buffer.from(loaded.save()).equals(model.save())).toBe(true);
  });

  test("slow members go on learning from text, on which they otherwise stand down", () => {
    const source = sourceOf(1, (random) => {
      const label = random.fraction() < 0.2 ? RARE : COMMON;
      return [label, Array.from({ length: 30 }, () => `w${Math.floor(300 * random.fraction())}`).join(" ") + label];
    });
    const chunks = Array.from({ length: 4 }, () => source(100));
    expect(statusOf(classifierAfter(options, ...chunks), "slow-boost").age).toBe(4);
    expect(statusOf(classifierAfter({ ...options, lead: "slow" }, ...chunks), "slow-boost").age).toBe(0);
  });
});
