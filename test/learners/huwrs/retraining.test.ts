import { describe, expect, test } from "vitest";
import { sequence } from "../../../src/math/arithmetic.js";
import { COMMON, chunkOf, RARE, times } from "../chunks.js";
import { agesOf, classifierAfter, learnerAfter } from "../models.js";

const single = { learner: "huwrs", members: 1, subspace: [1, 1], chunkSize: 100, bagging: false };
const rareSplit = (zeros, ones) => [
  ...times(32, COMMON, 0),
  ...times(32, COMMON, 1),
  ...times(zeros, RARE, 0),
  ...times(ones, RARE, 1),
];

test.each([undefined, 0.9])(
  "only members that see the drifted feature are retrained (retrainBelow %s)",
  (retrainBelow) => {
    // One of a member's two features collapses in the rare class: a weight of 0.8647, and d^2 = 0.586.
    const common = [...times(32, COMMON, 0, 0, 0, 0), ...times(32, COMMON, 1, 1, 1, 1)];
    const before = [...common, ...times(16, RARE, 0, 0, 0, 0), ...times(16, RARE, 1, 1, 1, 1)];
    const after = [...common, ...times(16, RARE, 0, 0, 0, 0), ...times(16, RARE, 0, 1, 1, 1)];
    const learner = learnerAfter({ ...single, members: 20, subspace: [0.5, 0.5], retrainBelow }, before);
    const members = [...learner.generations[0].members];
    learner.learnChunk(chunkOf(after));

    const [kept, retrained] = learner.generations;
    const features = (list) => list.map(({ subspace }) => subspace);
    expect(features(kept.members)).toEqual(features(members).filter((subspace) => !subspace.includes(0)));
    expect(features(retrained.members)).toEqual(features(members).filter((subspace) => subspace.includes(0)));
    for (const member of kept.members) expect(members).toContain(member);
    for (const member of retrained.members) expect(member.classWeight).toBe(1);
  },
);

test("a retrained member predicts the new concept, and is compared with it from then on", () => {
  const before = [...times(16, COMMON, 0), ...times(4, RARE, 1)];
  const after = [...times(16, COMMON, 1), ...times(4, RARE, 0)];
  const model = classifierAfter(single, before, before, after, after);
  expect(agesOf(model)).toEqual([1]);
  expect([0, 1].map((value) => model.predict([value]).label)).toEqual([RARE, COMMON]);
});

describe("a fixed threshold", () => {
  // The rare class goes from (1/2, 1/2) to (1, 0), a weight of 0.4588. With the common class's 1 the mean is 0.7294.
  test.each([
    [0.72, 1],
    [0.74, 0],
  ])("of %d leaves a member of age %i", (retrainBelow, age) => {
    expect(agesOf(classifierAfter({ ...single, retrainBelow }, rareSplit(16, 16), rareSplit(32, 0)))).toEqual([age]);
  });

  test("turns off retraining for age and for a grown archive", () => {
    const chunks = sequence(40).map(() => rareSplit(2, 2));
    expect(agesOf(classifierAfter({ ...single, learner: "huwrs-ip", retrainBelow: 0.5 }, ...chunks))).toEqual([39]);
  });

  test("still retrains for a new class or a new field", () => {
    const options = { ...single, retrainBelow: 0 };
    const chunk = rareSplit(16, 16);
    const widened = chunk.map((example, row) => [...example, row % 2]);
    expect(agesOf(classifierAfter(options, chunk, [...chunk, [2, 0]]))).toEqual([0]);
    expect(agesOf(classifierAfter(options, chunk, widened))).toEqual([0]);
  });
});

describe("by default", () => {
  // Two bins and 32 rare rows a side: sampling gives d^2 = 1/4 x (1/32 + 1/32) = 0.0156, and twice that is 0.0313.
  // From 16 : 16, d^2 = 2 - 2 (sqrt(16 a) + sqrt(16 b)) / 32: 0.0089 for 19 : 13, 0.0252 for 21 : 11, 0.0368 for 22 : 10.
  test.each([
    [19, 13, undefined, 1],
    [21, 11, undefined, 0],
    [21, 11, 2, 1],
    [22, 10, 2, 0],
  ])("a move to %i : %i, with driftFactor %s, leaves a member of age %i", (zeros, ones, driftFactor, age) => {
    const model = classifierAfter({ ...single, driftFactor }, rareSplit(16, 16), rareSplit(zeros, ones));
    expect(agesOf(model)).toEqual([age]);
  });

  test("a large move among a handful of rows is put down to chance", () => {
    // From 2 : 2 to 3 : 1, d^2 = 0.068, against 1/4 x (1/4 + 1/4) = 0.125.
    expect(agesOf(classifierAfter(single, rareSplit(2, 2), rareSplit(3, 1)))).toEqual([1]);
  });

  test("a member with few rare rows is retrained each time that their number doubles", () => {
    // 4 rare rows a chunk: trained with 4, 8, 16 and 32 on offer.
    const learner = learnerAfter({ ...single, learner: "huwrs-ip", archiveSize: 1_000 });
    const ages = sequence(8).flatMap(() => {
      learner.learnChunk(chunkOf(rareSplit(2, 2)));
      return agesOf(learner);
    });
    expect(ages).toEqual([0, 0, 1, 0, 1, 2, 3, 0]);
  });

  test("a member is retrained at the age of 32", () => {
    const ageAfter = (count) => agesOf(classifierAfter(single, ...sequence(count).map(() => rareSplit(16, 16))));
    expect([ageAfter(32), ageAfter(33)]).toEqual([[31], [0]]);
  });
});
