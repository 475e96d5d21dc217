import { Batch, type Shape } from "../../features/batch.js";
import type { Field } from "../../features/field.js";
import type { Schema } from "../../features/schema.js";
import type { Scores } from "../../learners/scoring/scores.js";
import { log } from "../../math/exp-log.js";
import type { State } from "../../storage/container.js";
import { COUNT, type Saved } from "../../storage/saved.js";
import type { Arena } from "../../wasm/heap.js";
import { ClassWatch } from "./class-watch.js";
import { FieldProfiles } from "./field-profiles.js";
import { FieldWatch, MOST_NAMED } from "./field-watch.js";
import { LossWatch } from "./loss-watch.js";
import { PendingDrifts } from "./pending-drifts.js";
import { MOST_NUMBERS } from "./watchlist.js";

export interface DriftEvent {
  /** The rows that showed the change first. */
  readonly source: "labelled" | "unlabelled";
  /** The fields that moved, most moved first. It is empty if the loss rose but no single field moved. */
  readonly fields: readonly string[];
  /** Labelled rows in finished chunks when it was found. */
  readonly learned: number;
  /** Unlabelled rows taken in when it was found. */
  readonly observed: number;
}

export interface DriftStatus {
  /** Changes found so far. */
  readonly events: number;
  readonly last: DriftEvent | null;
}

/** Rows are tested this many at a time, or a chunk at a time if that is more. */
const WINDOW = 100;
const GRACE_WINDOWS = 20;
/** Further classes are watched as part of the last. */
const MOST_CLASSES = 16;
/** A run of one label whose chance is below e to the minus this means that labels are coming by class. */
const RUN_SURPRISE = 30;

/** Reports each change in a stream once. It only reads what it is given. docs/drift.md outlines the method. */
export class DriftMonitor {
  private events = 0;
  private last: DriftEvent | null = null;
  private learned = 0;
  private observed = 0;
  /** The dense columns and the fields with keys that chunks have shown. The schema may be ahead of both. */
  private width = 0;
  private keyedFields = 0;
  /** A rise in loss waits one window, since a change late in a window shows its fields only in the next. */
  private lossRose = false;
  /** Unlabelled rows to pass over, because they may be from before a change that labels have shown. */
  private resting = 0;
  private readonly labelledRows: Batch;
  private readonly unlabelledRows: Batch;
  // Labels may lag far behind their rows, so each kind of row is compared with its own past.
  private readonly classes: ClassWatch[] = [];
  private readonly unlabelled: FieldWatch;
  private readonly labelledProfiles = new FieldProfiles();
  private readonly unlabelledProfiles = new FieldProfiles();
  private readonly loss = new LossWatch();
  private readonly pendingDrifts: PendingDrifts;

  constructor(
    private readonly arena: Arena,
    private readonly schema: Schema,
    private readonly chunkSize: number,
  ) {
    this.labelledRows = new Batch(arena);
    this.unlabelledRows = new Batch(arena);
    this.unlabelled = new FieldWatch(arena, schema, this.unlabelledProfiles);
    this.pendingDrifts = new PendingDrifts(GRACE_WINDOWS * Math.max(WINDOW, chunkSize));
  }

  /** `forecast` holds the scores that the learner gave the chunk before it knew the labels. */
  learn(chunk: Batch, forecast: Scores | undefined): DriftEvent | undefined {
    const waiting = this.labelledRows;
    this.learned += chunk.count;
    if (forecast !== undefined) this.loss.add(chunk, forecast);
    let window = chunk;
    if (waiting.count > 0 || chunk.count < WINDOW) {
      waiting.widen(chunk.width);
      waiting.classCount = chunk.classCount;
      window = waiting.append(chunk);
      if (window.count < WINDOW) return undefined;
    }
    try {
      return this.testLabelled(window);
    } finally {
      this.pendingDrifts.countLabelled(window.count);
      waiting.count = 0;
    }
  }

  /** If a long run holds several changes, all are counted and the last is returned. */
  observe(rows: Batch): DriftEvent | undefined {
    const window = this.unlabelledRows;
    let event: DriftEvent | undefined;
    window.widen(rows.width);
    for (let from = 0, to = 0; from < rows.count; from = to) {
      to = Math.min(rows.count, from + (this.resting || WINDOW - window.count));
      this.observed += to - from;
      this.pendingDrifts.countObserved(to - from);
      if (this.resting > 0) this.resting -= to - from;
      else if (window.appendRange(rows, from, to).count === WINDOW) event = this.testUnlabelled(window) ?? event;
    }
    return event;
  }

  status(): DriftStatus {
    return { events: this.events, last: this.last };
  }

  save(predictOnly: boolean): State {
    const { events, last, learned, observed, width, keyedFields, lossRose, resting, schema } = this;
    if (predictOnly) return { events, last };
    return {
      ...{ events, last, learned, observed, width, keyedFields, lossRose, resting },
      keyOwners: schema.keyOwners.save(schema.fields),
      labelledRows: this.labelledRows.save(),
      unlabelledRows: this.unlabelledRows.save(false),
      labelledHabits: this.labelledProfiles.profiles,
      unlabelledHabits: this.unlabelledProfiles.profiles,
      classes: this.classes.map((watch) => watch.save()),
      unlabelled: this.unlabelled.save(),
      loss: this.loss.save(),
      echoes: this.pendingDrifts.save(),
    };
  }

  /** The schema must be restored first. With nothing saved, it starts afresh. */
  restore(saved: Saved, shape: Shape, predictOnly: boolean): void {
    if (saved.isAbsent) return;
    this.events = saved.at("events").integer(COUNT);
    this.last = saved.at("last").isAbsent ? null : restoreEvent(saved.at("last"));
    if (predictOnly) return;
    const { keyOwners, fields } = this.schema;
    keyOwners.restore(saved.at("keyOwners"), fields);
    this.learned = saved.at("learned").integer(COUNT);
    this.observed = saved.at("observed").integer(COUNT);
    this.width = saved.at("width").integer([0, shape.width]);
    this.keyedFields = saved.at("keyedFields").integer([0, keyOwners.firstKeys.length]);
    this.lossRose = saved.at("lossRose").flag();
    this.resting = saved.at("resting").integer([0, this.chunkSize + WINDOW]);
    this.labelledRows.restore(saved.at("labelledRows"), shape, WINDOW - 1);
    this.unlabelledRows.restore(saved.at("unlabelledRows"), shape, WINDOW - 1, false);
    this.labelledProfiles.restore(saved.at("labelledHabits"), fields.length);
    this.unlabelledProfiles.restore(saved.at("unlabelledHabits"), fields.length);
    const classes = saved.at("classes").list([0, MOST_CLASSES]);
    for (const [label, item] of classes.entries()) this.watchOf(label).restore(item, shape);
    this.unlabelled.restore(saved.at("unlabelled"), shape);
    this.loss.restore(saved.at("loss"));
    this.pendingDrifts.restore(saved.at("echoes"));
  }

  private testLabelled(window: Batch): DriftEvent | undefined {
    const { classes, unlabelled, pendingDrifts, loss } = this;
    const hasNewFields = this.admitFields(window) && this.learned > window.count;
    const { isWeighted } = window;
    const byClass = window.rowsByClass();
    if (byClass.length > MOST_CLASSES)
      byClass.push(
        byClass
          .splice(MOST_CLASSES - 1)
          .flat()
          .sort((a, b) => a - b),
      );
    const total = byClass.reduce((sum, rows, label) => sum + this.watchOf(label).take(window, rows, isWeighted), 0);
    const isSorted = byClass.some((rows, label) => hasRun(rows, classes[label].rows / total));
    let moved: number[] | undefined;
    // The commonest class goes first, since it names the fields best.
    for (const watch of [...classes].sort((a, b) => b.rows - a.rows)) {
      moved ??= watch.test(watch.rows / total, this.ownerOf);
    }
    // A run that began late in the last window shows only now.
    const hasChanged = moved !== undefined || (this.lossRose && !isSorted);
    // Labels that come by class swing the loss, and the learner with it, though the stream is the same.
    this.lossRose = loss.close() && !isSorted && !hasChanged;
    if (isSorted || hasChanged) loss.restart();
    // This window may straddle the change, or the coming of a field, so the next is the new baseline.
    if (hasChanged || hasNewFields) for (const watch of classes) watch.forget();
    if (!hasChanged) {
      // Unlabelled rows start from a fair sample of what was learned, unless they are known to have moved on from it.
      if (pendingDrifts.isAwaiting) return undefined;
      if (hasNewFields) unlabelled.forget();
      else if (
        !unlabelled.isFitted &&
        !isSorted &&
        !isWeighted &&
        byClass.every((rows) => rows.length < window.count)
      ) {
        unlabelled.fit(window, this.ownerOf);
        this.unlabelledRows.count = this.resting = 0;
      }
      return undefined;
    }
    if (pendingDrifts.claim(moved ?? [])) return undefined;
    if (!pendingDrifts.isAwaiting) {
      unlabelled.forget();
      this.unlabelledRows.count = 0;
      this.resting = this.chunkSize + WINDOW;
    }
    return this.report("labelled", moved ?? []);
  }

  private testUnlabelled(window: Batch): DriftEvent | undefined {
    const { unlabelled } = this;
    try {
      if (!unlabelled.isFitted) {
        unlabelled.fit(window, this.ownerOf);
        return undefined;
      }
      const moved = unlabelled.test(window);
      if (moved === undefined) return undefined;
      unlabelled.forget();
      this.pendingDrifts.expect(moved);
      return this.report("unlabelled", moved);
    } finally {
      window.count = 0;
    }
  }

  private watchOf(label: number): ClassWatch {
    this.classes[label] ??= new ClassWatch(this.arena, this.schema, this.labelledProfiles);
    return this.classes[label];
  }

  /** Returns whether the window brings fields that there is room to watch. */
  private admitFields(window: Batch): boolean {
    const { firstKeys } = this.schema.keyOwners;
    const known = this.keyedFields;
    const widens = window.width > this.width && this.width < MOST_NUMBERS;
    this.width = window.width;
    const keys = window.keys.view.subarray(0, window.entryCount);
    while (this.keyedFields < firstKeys.length && keys.includes(firstKeys[this.keyedFields])) this.keyedFields++;
    return widens || this.keyedFields > known;
  }

  private readonly ownerOf = (key: number): Field | undefined => {
    const { keyOwners } = this.schema;
    return keyOwners.ownerOf(this.keyedFields === 1 ? keyOwners.firstKeys[0] : key);
  };

  private report(source: DriftEvent["source"], moved: readonly number[]): DriftEvent {
    const fields = moved.map((field) => this.schema.fields[field].name);
    this.events++;
    this.last = frozen({ source, fields, learned: this.learned, observed: this.observed });
    return this.last;
  }
}

/** Whether a class's rows, listed in order, hold a run whose chance is negligible at that share of the stream. */
function hasRun(rows: readonly number[], share: number): boolean {
  if (rows.length === 0 || share === 1) return false;
  const length = Math.ceil(-RUN_SURPRISE / log(share));
  for (let index = length; index < rows.length; index++) if (rows[index] - rows[index - length] === length) return true;
  return false;
}

/** Callers and the status share one event. */
function frozen(event: DriftEvent): DriftEvent {
  Object.freeze(event.fields);
  return Object.freeze(event);
}

function restoreEvent(saved: Saved): DriftEvent {
  const source = saved.at("source").text();
  saved.check(source === "labelled" || source === "unlabelled", "has an unknown source");
  const fields = saved.at("fields").list([0, MOST_NAMED]);
  return frozen({
    source: source as DriftEvent["source"],
    fields: fields.map((item) => item.text()),
    learned: saved.at("learned").integer(COUNT),
    observed: saved.at("observed").integer(COUNT),
  });
}
