import type { Batch, Shape } from "../../../../features/batch.js";
import type { State } from "../../../../storage/container.js";
import { FINITE, type Saved } from "../../../../storage/saved.js";
import type { Arena } from "../../../../wasm/heap.js";
import { selectKeys } from "../../../preprocessing/key-selection.js";
import { NO_FEATURE } from "../../../preprocessing/scaling.js";
import type { Scores } from "../../../scoring/scores.js";
import type { BaseModel } from "../bases/base.js";
import { FeatureSpace, MAX_SPARSE_FEATURES, Vectors } from "../bases/feature-space.js";
import { Leaf } from "./leaf.js";

const MAX_NODES = 511;
/** A tree stops taking sparse features, and then stops splitting, at this many leaves × features × classes. */
const MAX_CELLS = 2 ** 19;
const KEYS_PER_CHUNK = 512;

interface Branch {
  feature: number;
  readonly threshold: number;
  /** The node for values up to the threshold. The next node is for those above it. */
  readonly low: number;
}

/** Domingos and Hulten, "Mining High-Speed Data Streams", KDD 2000. */
export class HoeffdingTree implements BaseModel {
  /** Parents first. */
  nodes: (Branch | Leaf)[] = [];
  private classCount = 0;
  private readonly space: FeatureSpace;

  constructor(private readonly arena: Arena) {
    this.space = new FeatureSpace(arena);
  }

  learn(rows: Batch, weights: Uint8Array): void {
    const isNew = this.nodes.length === 0;
    if (isNew) this.nodes.push(new Leaf(this.arena).extend(0, rows.classCount));
    this.takeNewFeatures(rows);
    const vectors = this.embed(rows);
    const labels = rows.labels.read(rows.count);
    const logScores = new Float64Array(this.classCount);
    // Judging all rows before learning any lets each leaf work out its likelihoods once.
    for (let row = 0; row < rows.count && !isNew; row++) {
      if (weights[row] > 0) this.leafOf(vectors, row).judge(vectors, row, labels[row], weights[row], logScores);
    }
    for (let row = 0; row < rows.count; row++) {
      if (weights[row] > 0) this.learnRow(vectors, row, labels[row], weights[row]);
    }
  }

  predict(rows: Batch, scores: Scores): void {
    const { classCount } = this;
    const vectors = this.embed(rows);
    const logScores = new Float64Array(classCount);
    const out = scores.block.view;
    for (let row = 0; row < rows.count; row++) {
      this.leafOf(vectors, row).score(vectors, row, logScores);
      let highest = -Infinity;
      for (let label = 0; label < classCount; label++) highest = Math.max(highest, logScores[label]);
      for (let label = 0; label < classCount; label++) {
        out[label * scores.stride + row] = Math.max(logScores[label] - highest, -1e30);
      }
    }
    scores.softmax(classCount);
  }

  save(): State {
    const nodes = this.nodes.map((node) => (node instanceof Leaf ? node.save() : { ...node }));
    return { classCount: this.classCount, space: this.space.save(), nodes };
  }

  restore(saved: Saved, shape: Shape): void {
    this.classCount = saved.at("classCount").integer([1, shape.classCount]);
    const { size } = this.space.restore(saved.at("space"), shape);
    const items = saved.at("nodes").list([1, MAX_NODES]);
    this.nodes = items.map((item, index) => {
      if (item.at("low").isAbsent) return new Leaf(this.arena).restore(item, size, this.classCount);
      return {
        feature: item.at("feature").integer([0, size - 1]),
        threshold: item.at("threshold").number(FINITE),
        // Links lead only forward, so every walk ends.
        low: item.at("low").integer([index + 1, items.length - 2]),
      };
    });
  }

  private get leafCount(): number {
    return (this.nodes.length + 1) / 2;
  }

  private learnRow(vectors: Vectors, row: number, label: number, weight: number): void {
    const { nodes, space, classCount } = this;
    const leaf = this.leafOf(vectors, row);
    const mayGrow = nodes.length + 2 <= MAX_NODES && (this.leafCount + 1) * space.size * classCount <= MAX_CELLS;
    const split = leaf.learn(vectors, row, label, weight, mayGrow);
    if (split === undefined) return;
    nodes[nodes.indexOf(leaf)] = { feature: split.feature, threshold: split.threshold, low: nodes.length };
    leaf.statistics.block.free();
    for (const side of [split.low, leaf.beyond(split.low)]) {
      nodes.push(new Leaf(this.arena, side).extend(space.size, classCount));
    }
  }

  private leafOf(vectors: Vectors, row: number): Leaf {
    let node = this.nodes[0];
    while (!(node instanceof Leaf)) {
      node = this.nodes[node.low + Number(vectors.valueAt(row, node.feature) > node.threshold)];
    }
    return node;
  }

  private embed(rows: Batch): Vectors {
    return new Vectors(this.space.embed(rows, NO_FEATURE), rows.count);
  }

  /** A column keeps its first scale, on which the thresholds rest, unless it moves to a wholly new range. */
  private takeNewFeatures(rows: Batch): void {
    const { scaling, vocabulary } = this.space;
    const firstSparse = scaling.count;
    const newColumns = scaling.update(rows, 0).count - firstSparse;
    this.classCount = rows.classCount;
    const room = Math.min(MAX_SPARSE_FEATURES, Math.floor(MAX_CELLS / (this.leafCount * this.classCount)));
    if (rows.entryCount > 0 && vocabulary.size < room) {
      const keys = new Set([...vocabulary.save(), ...selectKeys(rows, KEYS_PER_CHUNK)]);
      vocabulary.assign([...keys].slice(0, room));
    }
    for (const node of this.nodes) {
      if (node instanceof Leaf) {
        node.statistics.insertRows(firstSparse, newColumns);
        node.extend(this.space.size, this.classCount);
      } else if (node.feature >= firstSparse) node.feature += newColumns;
    }
  }
}
