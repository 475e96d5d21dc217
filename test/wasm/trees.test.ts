import fc from "fast-check";
import { expect, test } from "vitest";
import { between, expectClose, forAll, unpadded } from "./property.js";
import * as twin from "./twins/trees.js";

test("scoreTree matches its twin, row by row and in blocks, up to the largest tree", () => {
  const shape = {
    rowCount: fc.oneof(between(1, 7), between(8, 100)),
    splitCount: fc.oneof(between(0, 40), fc.constant(255)),
    classCount: between(1, 5),
  };
  forAll(shape, ({ rowCount, splitCount, classCount }, { inputs, stage, wasm }) => {
    const binned = inputs.binned(rowCount, 7);
    const { stride } = binned;
    const tree = inputs.tree(splitCount, 7, classCount);
    const expected = inputs.floats(classCount * stride);
    const scores = stage.copy(expected);
    wasm.scoreTree(
      stage.put(tree.splits),
      splitCount,
      stage.put(tree.leaves),
      classCount,
      0.75,
      stage.put(binned.bins),
      stride,
      rowCount,
      scores.pointer,
    );
    twin.scoreTree(tree, 0.75, binned, expected);
    expectClose(unpadded(scores.view, stride, rowCount), unpadded(expected, stride, rowCount), 1e-6);
  });
});

test("growTree takes the best split, stops only when it must, and smooths its leaves, with weights or without", () => {
  const shape = {
    rowCount: fc.oneof({ arbitrary: between(1, 90), weight: 14 }, { arbitrary: fc.constant(1101), weight: 1 }),
    columnCount: between(1, 7),
    classCount: between(2, 5),
    binCount: fc.constantFrom(2, 7, 16),
    maxDepth: fc.constantFrom(0, 2, 30, 30),
    minLeaf: fc.constantFrom(1, 1, 4),
    smoothing: fc.constantFrom(0, 1.5),
    heaviest: fc.constantFrom(1, 1, 20, 7000),
  };
  forAll(shape, (drawn, { inputs, stage, wasm }) => {
    const { rowCount, columnCount, classCount, binCount, maxDepth, minLeaf, smoothing, heaviest } = drawn;
    const binned = inputs.binned(rowCount, columnCount + 2, binCount);
    const labels = inputs.ints(rowCount, classCount);
    const rows = inputs.ints(rowCount, rowCount);
    const subspace = inputs.distinct(columnCount, columnCount + 2);
    const weights = heaviest > 1 ? inputs.ints(rowCount, 3).map((kind) => [1, 3, heaviest][kind]) : undefined;
    const meanWeight = rows.reduce((total, row) => total + (weights?.[row] ?? 1), 0) / rowCount;
    const training = { binned, labels, weights, classCount, subspace, minLeaf };
    const workspaceBytes = wasm.treeWorkspaceBytes(rowCount, columnCount, classCount);
    const workspace = stage.output(Uint8Array, workspaceBytes + 64);
    const splits = stage.output(Uint16Array, 4 * 255);
    const leaves = stage.output(Float32Array, 256 * classCount);
    const guard = workspace.view.slice(workspaceBytes);
    const splitCount = wasm.growTree(
      stage.put(binned.bins),
      binned.stride,
      stage.put(labels),
      classCount,
      stage.put(rows),
      rowCount,
      stage.put(subspace),
      columnCount,
      columnCount,
      maxDepth,
      minLeaf,
      smoothing,
      inputs.below(2 ** 31),
      workspace.pointer,
      splits.pointer,
      leaves.pointer,
      weights ? stage.put(weights) : 0,
    );
    expect(workspace.view.slice(workspaceBytes)).toEqual(guard);
    expect(splitCount).toBeLessThan(256);

    const reached = new Set<number>();
    const visit = (link: number, own: number[], depth: number, parentShares?: number[]) => {
      reached.add(link);
      const shares = twin.smoothedShares(training, own, smoothing, meanWeight, parentShares);
      const least = depth < maxDepth ? twin.leastImpurity(training, own) : Infinity;
      const unsplit = twin.impurity(training, own);
      if (link < 256) {
        expectClose(leaves.view.subarray(link * classCount, (link + 1) * classCount), shares, 1e-5);
        if (splitCount < 255) expect(least).toBeGreaterThanOrEqual(unsplit * 0.9998);
        return;
      }
      const [column, threshold, ...links] = splits.view.subarray(4 * (link - 256), 4 * (link - 255));
      const sides = twin.partition(training, own, column, threshold);
      expect(subspace).toContain(column);
      expect(Math.min(sides[0].length, sides[1].length)).toBeGreaterThanOrEqual(minLeaf);
      expect(least).toBeLessThan(unsplit);
      expectClose([twin.impurity(training, ...sides)], [least], 1e-5);
      for (const side of [0, 1]) visit(links[side], sides[side], depth + 1, shares);
    };
    visit(splitCount > 0 ? 256 : 0, [...rows], 0);
    expect(reached.size).toBe(2 * splitCount + 1);
  });
});
