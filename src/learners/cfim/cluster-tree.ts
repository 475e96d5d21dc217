import type { Batch, Shape } from "../../features/batch.js";
import { sequence, sum } from "../../math/arithmetic.js";
import type { State } from "../../storage/container.js";
import { COUNT, type Saved } from "../../storage/saved.js";
import { type Arena, type Floats, type Ints, scratch } from "../../wasm/heap.js";
import { kernels } from "../../wasm/instance.js";
import type { Points } from "../preprocessing/scaling.js";
import { relativeWeights } from "../sampling/row-weights.js";
import { restoreShares, type Scores } from "../scoring/scores.js";
import type { CfimOptions } from "./options.js";
import { Space } from "./space.js";

const nodeRows = scratch.block(Int32Array);
const assignment = scratch.block(Int32Array);
const grownCentres = scratch.block(Float32Array);

/** A node's shares are smoothed by this many rows of its parent's, each of the node's mean weight. */
const SMOOTHING_ROWS = 1;
/** A tree stops growing once its centres take this many floats. */
const MAX_CENTRE_FLOATS = 2 ** 19;
/** What an update leaves of a node's class sizes. */
const FADING = 0.8;
/** A row strays unless its cosine with its class's centre leads every other by this much. */
const MARGIN = 0.04;
/** How far a stray row draws a centre of unit length. It does not shrink, so that an old tree still follows drift. */
const LEARNING_RATE = 0.015;
/** Far wider than the weights that a caller may give, since undersampling rescales them. */
const MEAN_WEIGHT = [1e-30, 1e30] as const;

interface Node {
  readonly rows: readonly number[];
  readonly depth: number;
  readonly parentShares: readonly number[] | undefined;
}

function sharesOf(sizes: readonly number[], meanWeight: number, parentShares?: ArrayLike<number>): number[] {
  const total = sum(sizes);
  const borrowed = SMOOTHING_ROWS * meanWeight;
  return sizes.map((size, label) =>
    parentShares ? (size + borrowed * parentShares[label]) / (total + borrowed) : size / total,
  );
}

/** The rows by the centre that `assignment` gives them. */
function clustersOf(rows: readonly number[], k: number): number[][] {
  const clusters = Array.from({ length: k }, (): number[] => []);
  const nearest = assignment.view;
  for (let index = 0; index < rows.length; index++) clusters[nearest[index]].push(rows[index]);
  return clusters;
}

/** Each node splits its rows by k-means, with a centre for each class in it. assembly/centres.ts gives the layout. */
export class ClusterTree {
  nodeCount = 0;
  classCount = 0;
  readonly space: Space;
  readonly links: Ints;
  readonly centres: Floats;
  readonly shares: Floats;
  /** By node and class: the weight of the rows behind the shares. */
  private sizes: number[][] = [];
  /** By node: the mean weight of those rows. */
  private meanWeights: number[] = [];

  constructor(arena: Arena) {
    this.space = new Space(arena);
    this.links = arena.block(Int32Array);
    this.centres = arena.block(Float32Array);
    this.shares = arena.block(Float32Array);
  }

  grow(training: Batch, options: CfimOptions): this {
    const points = this.space.fit(training, options).embed(training);
    const labels = training.labels.read(training.count);
    const weights = training.weights.read(training.count);
    const relative = relativeWeights(training);
    const centreFloats = this.space.featureCount + 2;
    const nodes: Node[] = [{ rows: sequence(training.count), depth: 0, parentShares: undefined }];
    const links: number[] = [];
    const allShares: number[] = [];
    this.sizes = [];
    this.meanWeights = [];
    for (const { rows, depth, parentShares } of nodes) {
      const sizes = new Array<number>(training.classCount).fill(0);
      for (const row of rows) sizes[labels[row]] += weights[row];
      const total = sum(sizes);
      const meanWeight = total / rows.length || 1;
      const shares = sharesOf(sizes, meanWeight, parentShares);
      this.meanWeights.push(meanWeight);
      this.sizes.push(sizes);
      allShares.push(...shares);

      const largest = Math.max(...sizes);
      const start = (nodes.length - 1) * centreFloats;
      // The root splits however pure or small it is: in a skewed chunk, its few other rows are the point.
      const settled = depth > 0 && (largest >= options.purity * total || rows.length < options.minSplit);
      const mayGrow = !settled && largest < total && depth < options.maxDepth && start < MAX_CENTRE_FLOATS;
      const clusters = mayGrow ? this.cluster(points, rows, labels, relative, sizes, options.iterations, start) : [];
      links.push(nodes.length, clusters.length);
      for (const cluster of clusters) nodes.push({ rows: cluster, depth: depth + 1, parentShares: shares });
    }
    this.nodeCount = nodes.length;
    this.classCount = training.classCount;
    this.links.assign(links);
    this.shares.assign(allShares);
    this.centres.copy(0, grownCentres, 0, (nodes.length - 1) * centreFloats);
    return this;
  }

  /**
   * Keeps the tree's shape, counts the rows into the nodes that they reach, and draws centres to rows that stray.
   * `classWeights` multiply the counts when they become shares.
   */
  update(chunk: Batch, classWeights: readonly number[]): this {
    const { classCount, sizes, meanWeights } = this;
    const { featureCount, cosine } = this.space;
    const points = this.space.embed(chunk);
    const labels = chunk.labels.read(chunk.count);
    const weights = chunk.weights.read(chunk.count);
    const relative = relativeWeights(chunk);
    const links = this.links.read(2 * this.nodeCount);
    const shares = this.shares.read(this.nodeCount * classCount);
    const reached: (readonly number[])[] = [sequence(chunk.count).filter((row) => labels[row] < classCount)];
    // A run of one class is no fair sample: counted, it would wipe the other classes out of every leaf.
    const isMixed = reached[0].some((row) => labels[row] !== labels[reached[0][0]]);
    const recount = (node: number, rows: readonly number[], parentShares?: Float32Array): void => {
      reached[node] = rows;
      if (!isMixed) return;
      sizes[node] = sizes[node].map((size) => FADING * size);
      const faded = sum(sizes[node]);
      let added = 0;
      for (const row of rows) {
        sizes[node][labels[row]] += weights[row];
        added += weights[row];
      }
      if (added > 0) meanWeights[node] = (faded + added) / (faded / meanWeights[node] + rows.length);
      const weighted = sizes[node].map((size, label) => size * classWeights[label]);
      shares.set(sharesOf(weighted, meanWeights[node], parentShares), node * classCount);
    };
    recount(0, reached[0]);
    for (let node = 0; node < this.nodeCount; node++) {
      const first = links[2 * node];
      const k = links[2 * node + 1];
      if (k === 0) continue;
      const rows = reached[node];
      const start = (first - 1) * (featureCount + 2);
      const descend = (listed: readonly number[]): number[][] => {
        // biome-ignore format: kernel arguments
        kernels().assignNearest(
          points.offsets.pointer, points.entries.pointer, nodeRows.assign(listed).pointer, listed.length,
          this.centres.at(start), featureCount, k, assignment.reserve(listed.length).pointer,
        );
        return clustersOf(listed, k);
      };
      const clusters = descend(rows);
      clusters.forEach((cluster, child) => {
        recount(first + child, cluster, shares.subarray(node * classCount));
      });
      // Among a few numbers classes overlap, and strays would draw the centres into each other.
      if (!cosine) continue;
      // A class belongs in the child where its share is largest.
      const homes = sequence(classCount).map((label) => {
        const own = clusters.map((_, child) => shares[(first + child) * classCount + label]);
        return own.indexOf(Math.max(...own));
      });
      for (let child = 0; child < k; child++) {
        const own = rows.filter((row) => homes[labels[row]] === child);
        const biasAt = start + (featureCount + 1) * k + child;
        // Under cosine distance a bias is otherwise 0.
        this.centres.view[biasAt] = -MARGIN;
        const strays = descend(own).flatMap((cluster, nearest) => (nearest === child ? [] : cluster));
        this.centres.view[biasAt] = 0;
        if (strays.length > 0) this.drawCentre(points, strays, relative, start + child, k);
      }
    }
    this.shares.assign(shares);
    return this;
  }

  /** Sets `scores` to the class shares of each row's leaf. */
  predict(rows: Batch, scores: Scores): Scores {
    const { offsets, entries } = this.space.embed(rows);
    scores.reset(rows);
    // biome-ignore format: kernel arguments
    kernels().descendClusterTree(
      offsets.pointer, entries.pointer, rows.count, this.links.pointer, this.centres.pointer, this.space.featureCount,
      this.shares.pointer, this.classCount, scores.block.pointer, scores.stride,
    );
    return scores;
  }

  save(updatable: boolean): State {
    const { nodeCount, classCount, space } = this;
    return {
      classCount,
      space: space.save(),
      links: this.links.read(2 * nodeCount),
      centres: this.centres.read((nodeCount - 1) * (space.featureCount + 2)),
      shares: this.shares.read(nodeCount * classCount),
      sizes: updatable ? Float64Array.from(this.sizes.flat()) : undefined,
      meanWeights: updatable ? Float64Array.from(this.meanWeights) : undefined,
    };
  }

  restore(saved: Saved, shape: Shape, { sparseFeatures }: CfimOptions, updatable: boolean): void {
    const { featureCount } = this.space.restore(saved.at("space"), shape, sparseFeatures);
    const links = saved.at("links").array(Int32Array, [2, 2 ** 24], COUNT);
    const count = links.length / 2;
    // Children come after their parent, so every descent ends.
    const isValid = (child: number, at: number): boolean =>
      at % 2 === 1 || (child > at / 2 && child + links[at + 1] <= count);
    saved.check(Number.isInteger(count) && links.every(isValid), "has a node that leads nowhere");
    this.nodeCount = count;
    this.classCount = saved.at("classCount").integer([1, shape.classCount]);
    this.links.assign(links);
    this.centres.assign(saved.at("centres").array(Float32Array, (count - 1) * (featureCount + 2), [-2e30, 2e30]));
    this.shares.assign(restoreShares(saved.at("shares"), count, this.classCount));
    if (!updatable) return;
    const sizes = [...saved.at("sizes").array(Float64Array, count * this.classCount, COUNT)];
    this.sizes = sequence(count).map((node) => sizes.slice(node * this.classCount, (node + 1) * this.classCount));
    const means = saved.at("meanWeights");
    this.meanWeights = means.isAbsent ? this.sizes.map(() => 1) : [...means.array(Float64Array, count, MEAN_WEIGHT)];
  }

  /** Turns one of a node's `k` centres, whose first sum is at `start`, toward the rows. */
  private drawCentre(
    points: Points,
    rows: readonly number[],
    weights: Floats | undefined,
    start: number,
    k: number,
  ): void {
    const { featureCount } = this.space;
    // biome-ignore format: kernel arguments
    kernels().meanCentres(
      points.offsets.pointer, points.entries.pointer, nodeRows.assign(rows).pointer, assignment.fill(rows.length, 0).pointer,
      rows.length, featureCount, 1, true, grownCentres.reserve(featureCount + 2).pointer, weights?.pointer ?? 0,
    );
    const sums = grownCentres.view;
    const centre = this.centres.view.subarray(start);
    const scaleAt = featureCount * k;
    let square = 1e-12;
    for (let feature = 0; feature < featureCount; feature++) {
      const moved = centre[feature * k] * centre[scaleAt] + LEARNING_RATE * sums[feature];
      centre[feature * k] = moved;
      square += moved * moved;
    }
    centre[scaleAt] = 1 / Math.sqrt(square);
  }

  /** k-means from the class means. Leaves the centres at `start`, and returns no clusters if they part nothing. */
  private cluster(
    { offsets, entries }: Points,
    rows: readonly number[],
    labels: Int32Array,
    weights: Floats | undefined,
    sizes: readonly number[],
    iterations: number,
    start: number,
  ): number[][] {
    const { featureCount, cosine } = this.space;
    let k = 0;
    const centreOfClass = sizes.map((size) => (size > 0 ? k++ : -1));
    nodeRows.assign(rows);
    assignment.assign(rows.map((row) => centreOfClass[labels[row]]));
    const centres = grownCentres.reserve(start + k * (featureCount + 2)).at(start);
    const listed = [offsets.pointer, entries.pointer, nodeRows.pointer] as const;
    for (let step = 0; step <= iterations; step++) {
      kernels().meanCentres(
        ...listed,
        assignment.pointer,
        rows.length,
        featureCount,
        k,
        cosine,
        centres,
        weights?.pointer ?? 0,
      );
      if (kernels().assignNearest(...listed, rows.length, centres, featureCount, k, assignment.pointer) === 0) break;
    }
    const clusters = clustersOf(rows, k);
    return clusters.some((cluster) => cluster.length === rows.length) ? [] : clusters;
  }
}
