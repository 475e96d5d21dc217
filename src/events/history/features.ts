import type { Layout } from "./entity-table.js";

const MINUTE = 60;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

/** In seconds. Numbers are averaged over the last four. */
export const HALF_LIVES = [MINUTE, 10 * MINUTE, HOUR, 6 * HOUR, DAY, 7 * DAY, 30 * DAY, 365 * DAY];
const SPANS = ["minute", "10 minutes", "hour", "6 hours", "day", "7 days", "30 days", "year"];

// The half-lives that the learner is given, by their place. Neighbours say much the same, and each costs time.
const EVENT_SPANS = [1, 2, 4, 6, 7];
const SHARE_SPANS = [2, 4, 5, 6, 7];
const STREAM_SPANS = [2, 3, 4, 6];

// The layout of assembly/history/readings.ts.
const ENTITY_READINGS = 12;
const CLASS_READINGS = 12;
const NUMBER_READINGS = 8;
const PAIR_READINGS = 4;

/** A reading is kept in a byte, as scale * ln(reading) + offset. */
export interface Coding {
  readonly scale: number;
  readonly offset: number;
  /** What a reading means to a person. */
  show(reading: number): number | string | boolean;
}

const COUNT: Coding = { scale: 15, offset: 45, show: (reading) => Math.max(0, rounded(reading - 0.05, 1)) };
const PAIR_COUNT: Coding = { scale: 15, offset: 45, show: (reading) => Math.round(reading - 0.5) || 0 };
const ODDS: Coding = { scale: 11, offset: 178, show: (odds) => rounded(odds / (1 + odds)) };
const LATEST: Coding = { scale: 50, offset: 231, show: (reading) => Math.max(0, rounded(reading - 0.01, 2)) };
const RATIO: Coding = { scale: 32, offset: 128, show: (ratio) => rounded(ratio) };
const DEVIATIONS: Coding = { scale: 25, offset: 128, show: (reading) => rounded((reading - 1 / reading) / 2, 1) };
const FLAG: Coding = { scale: Math.LOG2E, offset: 0, show: (reading) => reading > 1.5 };

/** `floor` is what the kernel adds, since a few seconds more or less mean nothing there. */
function seconds(floor: number): Coding {
  const show = (reading: number): number | string =>
    reading > 9e8 ? "never" : Math.max(0, rounded(reading - floor, 0));
  return { scale: 12, offset: 0, show };
}

function rounded(value: number, decimals = 12): number {
  return Number(Number(value.toPrecision(2)).toFixed(decimals));
}

/** Features come in groups, in the order in which the stream gave cause for them, so that none ever changes its place. */
export type Group = "events" | "class" | "number";

export interface Feature {
  readonly name: string;
  /** Its place among the kernel's readings. */
  readonly reading: number;
  readonly coding: Coding;
}

export interface Subjects {
  readonly entities: readonly string[];
  /** A class that has not come yet has no name. */
  readonly classes: readonly (string | null)[];
  /** The place of the commonest class. Its shares would only repeat the others'. */
  readonly reference: number;
  readonly numbers: readonly string[];
}

export function readingCount(entityFields: number, layout: Layout): number {
  return (entityFields + 1) * readingsOfEntity(layout) + (PAIR_READINGS * entityFields * (entityFields - 1)) / 2;
}

export function listFeatures(groups: readonly Group[], subjects: Subjects): Feature[] {
  const rare = subjects.classes.flatMap((_, label) => (label === subjects.reference ? [] : [label]));
  const list = new FeatureList(subjects);
  let numbers = 0;
  for (const group of groups) {
    if (group === "events") list.addEvents(rare.length > 1 ? "rarer classes" : list.classNamed(rare[0]));
    else if (group === "class") list.addClass(rare.shift() as number);
    else list.addNumber(numbers++);
  }
  return list.features;
}

function readingsOfEntity({ classCount, numberCount }: Layout): number {
  return ENTITY_READINGS + classCount * CLASS_READINGS + numberCount * NUMBER_READINGS;
}

class FeatureList {
  readonly features: Feature[] = [];
  private readonly entityReadings: number;

  constructor(private readonly subjects: Subjects) {
    const { classes, numbers } = subjects;
    this.entityReadings = readingsOfEntity({ classCount: classes.length, numberCount: numbers.length });
  }

  classNamed(label: number): string {
    return this.subjects.classes[label] ?? "a class to come";
  }

  addEvents(rare: string): void {
    const { entities, reference } = this.subjects;
    const lastCommon = ENTITY_READINGS + reference * CLASS_READINGS + 10;
    this.addForEachEntity([
      ...EVENT_SPANS.map((span): Feature => feature(`events, last ${SPANS[span]}`, span, COUNT)),
      feature("seconds since its last event", 8, seconds(1)),
      feature("seconds since its first event", 9, seconds(60)),
      feature("missing", 10, FLAG),
      feature(`seconds since its last label of ${this.classNamed(reference)}`, lastCommon, seconds(60)),
    ]);
    let at = (entities.length + 1) * this.entityReadings;
    for (const [index, second] of entities.entries()) {
      for (const first of entities.slice(0, index)) {
        this.add(`${first} with ${second}`, at, [
          feature("events", 0, PAIR_COUNT),
          feature("seconds since the first event", 1, seconds(60)),
          feature(`share of ${rare}`, 2, ODDS),
        ]);
        at += PAIR_READINGS;
      }
    }
  }

  addClass(label: number): void {
    const name = this.classNamed(label);
    const at = ENTITY_READINGS + label * CLASS_READINGS;
    const share = (span: number): Feature => feature(`share of ${name}, last ${SPANS[span]}`, at + span, ODDS);
    this.add("all events", 0, STREAM_SPANS.map(share));
    this.addForEachEntity([
      ...SHARE_SPANS.map(share),
      feature(`share of ${name}, last 2 labels`, at + 8, LATEST),
      feature(`share of ${name}, last 10 labels`, at + 9, LATEST),
      feature(`seconds since its last label of ${name}`, at + 10, seconds(60)),
      feature(`seconds since its latest run of ${name} began`, at + 11, seconds(60)),
    ]);
  }

  addNumber(number: number): void {
    const name = this.subjects.numbers[number];
    const at = ENTITY_READINGS + this.subjects.classes.length * CLASS_READINGS + number * NUMBER_READINGS;
    this.addForEachEntity([
      feature(`${name} over its mean, last 30 days`, at + 2, RATIO),
      feature(`mean ${name}, last day over last year`, at + 4, RATIO),
      feature(`mean ${name}, last 7 days over last year`, at + 5, RATIO),
      feature(`${name}, in standard deviations above its usual`, at + 7, DEVIATIONS),
    ]);
  }

  private addForEachEntity(features: readonly Feature[]): void {
    for (const [field, entity] of this.subjects.entities.entries())
      this.add(entity, (field + 1) * this.entityReadings, features);
  }

  private add(subject: string, first: number, features: readonly Feature[]): void {
    for (const { name, reading, coding } of features)
      this.features.push(feature(`${subject}: ${name}`, first + reading, coding));
  }
}

function feature(name: string, reading: number, coding: Coding): Feature {
  return { name, reading, coding };
}
