// The history kernel in plain terms. It keeps every event and label, and sums them anew for each reading.
import { HALF_LIVES } from "../../src/events/history/features.js";

const NEVER = 1e9;
const PRIOR = 0.5;
const NUMBER_HALF_LIVES = HALF_LIVES.slice(4);
const YEAR = HALF_LIVES.at(-1);

const sum = (items, term) => items.reduce((total, item) => total + term(item), 0);
const positive = (x) => (x < 0 ? 1 / (1 - x) : 1 + x);
const since = (time, then) => (then === undefined ? NEVER : Math.max(0, time - then) + 60);

/** Time passes in steps of 1/64 of a half-life. */
function kept(from, to, halfLife) {
  const steps = (time) => Math.floor(time * (64 * (1 / halfLife)));
  return 2 ** ((steps(from) - steps(to)) / 64);
}

/** Waiting events count as judged in so far as rare labels come early. */
const judged = (events, labels, early) => labels + early * Math.max(0, events - labels);

function odds(labels, total, usual, prior) {
  const share = (labels + usual * prior) / (total + prior);
  return share / (1.001 - share);
}

class Entity {
  events = [];
  labels = [];
  /** By class: its share of the latest labels, its last label, and the start of its run. */
  recent = [0, 1, 2, 3].map(() => ({ quick: 0, slow: 0, last: undefined, run: undefined }));
  /** A reading for an earlier time sees the counts as of this one. */
  updated = 0;

  get firstSeen() {
    return this.events.length === 0 ? undefined : Math.max(0, this.events[0].time);
  }

  join(time, values) {
    this.events.push({ time, values });
    this.updated = Math.max(this.updated, time);
  }

  label(label, time, classCount) {
    this.labels.push({ label, time });
    this.updated = time;
    this.recent.slice(0, classCount).forEach((recent, own) => {
      const truth = Number(own === label);
      if (own === label) Object.assign(recent, { last: time, run: recent.quick < 0.1 ? time : recent.run });
      recent.quick += 0.5 * (truth - recent.quick);
      recent.slow += 0.1 * (truth - recent.slow);
    });
  }

  retract({ label, time }, now) {
    const place = this.labels.findIndex((given) => given.label === label && given.time === time);
    if (place < 0) return;
    this.labels.splice(place, 1);
    const recent = this.recent[label];
    if (recent.last !== time) return;
    recent.quick = Math.max(0, recent.quick - 0.5);
    recent.slow = Math.max(0, recent.slow - 0.1);
    if (this.count(this.labelsOf(label), now, YEAR) < 0.01) recent.last = recent.run = undefined;
  }

  labelsOf(label) {
    return this.labels.filter((given) => given.label === label);
  }

  count(items, time, halfLife) {
    return sum(items, (item) => kept(item.time, Math.max(time, this.updated), halfLife));
  }

  judged(time, halfLife, early) {
    return judged(this.count(this.events, time, halfLife), this.count(this.labels, time, halfLife), early);
  }

  /** The decayed count, mean and variance of a function of one number. */
  moments(number, time, halfLife, of = (value) => value) {
    const events = this.events.filter(({ values }) => values[number] !== undefined);
    const count = this.count(events, time, halfLife);
    const meanOf = (term) =>
      count && sum(events, (event) => this.count([event], time, halfLife) * term(of(event.values[number]))) / count;
    const mean = meanOf((value) => value);
    return { count, mean, variance: meanOf((value) => (value - mean) ** 2) };
  }
}

export class HistoryTwin {
  stream = new Entity();
  /** By key, the longest unseen first. */
  entities = new Map();
  /** Unlike the kernel's, these are never forgotten. */
  pairs = new Map();

  constructor(private readonly maxEntities: number) {}

  join({ keys, values }, time) {
    this.stream.join(time, values);
    for (const key of keys.filter(Boolean)) {
      const entity = this.entities.get(key) ?? new Entity();
      this.entities.delete(key);
      if (this.entities.size === this.maxEntities) this.entities.delete(this.entities.keys().next().value);
      this.entities.set(key, entity);
      entity.join(time, values);
    }
    for (const name of pairsOf(keys).filter(Boolean)) {
      if (!this.pairs.has(name)) this.pairs.set(name, { first: time, events: 0, labels: 0, rare: 0 });
      this.pairs.get(name).events++;
    }
  }

  /** `old` is the label that it corrects, if any. */
  label(keys, label, time, old, { classCount, reference }) {
    for (const entity of [this.stream, ...keys.flatMap((key) => this.entities.get(key) ?? [])]) {
      if (old) entity.retract(old, time);
      entity.label(label, time, classCount);
    }
    for (const pair of pairsOf(keys).flatMap((name) => this.pairs.get(name) ?? [])) {
      if (!old) pair.labels++;
      const change = Number(label !== reference) - Number(old !== undefined && old.label !== reference);
      pair.rare = Math.max(0, Math.min(pair.labels, pair.rare + change));
    }
  }

  /** In the order that assembly/history/readings.ts gives. */
  read({ keys, values }, time, { classCount, numberCount, reference, early }) {
    const { stream } = this;
    const usual = Array.from(
      { length: classCount },
      (_, label) =>
        (stream.count(stream.labelsOf(label), time, YEAR) + PRIOR) / (stream.judged(time, YEAR, early) + 2 * PRIOR),
    );
    const readEntity = (entity, isMissing) => [
      ...readEvents(entity, time, isMissing),
      ...usual.flatMap((share, label) =>
        readClass(entity, label, time, early, share, entity === stream ? PRIOR / share : PRIOR),
      ),
      ...Array.from({ length: numberCount }, (_, at) => readNumber(entity, stream, at, values[at], time)).flat(),
    ];
    return [
      ...readEntity(stream, false),
      ...keys.flatMap((key) => readEntity(this.entities.get(key) ?? new Entity(), key === 0)),
      ...pairsOf(keys).flatMap((name) => readPair(this.pairs.get(name), time, early, 1 - usual[reference])),
    ];
  }
}

/** A name for each two fields, or none where either entity is missing. */
function pairsOf(keys) {
  return keys.flatMap((second, field) => keys.slice(0, field).map((first) => first && second && `${first} ${second}`));
}

function readEvents(entity, time, isMissing) {
  const { events, firstSeen } = entity;
  const lastSeen = Math.max(...events.map((event) => event.time));
  return [
    ...HALF_LIVES.map((halfLife) => entity.count(events, time, halfLife) + 0.05),
    firstSeen === undefined ? NEVER : Math.abs(time - lastSeen) + 1,
    firstSeen === undefined ? 1 : since(time, firstSeen),
    isMissing ? 2 : 1,
    1,
  ];
}

function readClass(entity, label, time, early, usual, prior) {
  const { quick, slow, last, run } = entity.recent[label];
  const labels = entity.labelsOf(label);
  return [
    ...HALF_LIVES.map((span) => odds(entity.count(labels, time, span), entity.judged(time, span, early), usual, prior)),
    quick + 0.01,
    slow + 0.01,
    since(time, last),
    since(time, run),
  ];
}

function readNumber(entity, stream, number, value, time) {
  const spans = NUMBER_HALF_LIVES.map((halfLife) => entity.moments(number, time, halfLife));
  const longest = spans.at(-1);
  if (longest.count === 0) return Array(8).fill(1);
  const means = spans.map(({ count, mean }) => positive((count * mean + PRIOR * longest.mean) / (count + PRIOR)));
  const trends = means.slice(0, 3).map((mean) => mean / positive(longest.mean));
  if (value === undefined) return [1, 1, 1, 1, ...trends, 1];
  const logOf = (x) => Math.log(positive(x));
  const [own, all] = [entity, stream].map((each) => each.moments(number, time, YEAR, logOf));
  const variance = (own.count * own.variance + all.variance + 1e-9) / (own.count + 1);
  const z = (logOf(value) - own.mean) / Math.sqrt(variance);
  return [...means.map((mean) => positive(value) / mean), ...trends, Math.exp(Math.asinh(z))];
}

function readPair(pair, time, early, usualRare) {
  const { events = 0, labels = 0, rare = 0 } = pair ?? {};
  const rareOdds = odds(rare, judged(events, labels, early), Math.max(1e-6, usualRare), PRIOR);
  return [events + 0.5, pair ? since(time, pair.first) : 1, rareOdds, 1];
}
