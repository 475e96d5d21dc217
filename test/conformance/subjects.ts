import { expect, vi } from "vitest";
import { EventClassifier } from "../../src/events/index.js";
import { Classifier, RowError } from "../../src/index.js";

// Each subject takes a script's steps, and answers in the words of the routes.

const countsOf = ({ learned, pending, chunks, counts, classes, time, entities }, isPlain) => ({
  ...{ learned, pending, chunks, counts, classes },
  ...(isPlain ? {} : { time, entities }),
});

export class Library {
  readonly model;
  private now = 0;

  constructor(private readonly options) {
    this.model = new EventClassifier(options);
    if (options.time === undefined) this.model.advance(new Date(this.now));
  }

  take(step) {
    try {
      return this[step.type](step);
    } catch (error) {
      if (error instanceof RowError) return { refused: error.row };
      throw error;
    }
  }

  counts() {
    const status = this.model.status();
    return { ...countsOf(status, this.options.time === undefined), remembered: status.waiting };
  }

  predict({ rows, ids, expires }) {
    const predictions = this.model.scoreMany(rows, { ids });
    if (expires) this.model.advance(new Date(++this.now * 1000));
    return { predictions: predictions.map((each, at) => (ids ? { id: ids[at], ...each } : each)) };
  }

  feedback({ ids, labels, weights, correct }) {
    const tried = this.onCopy((copy) => copy.labelMany(ids, labels));
    const sent = ids.flatMap((_, at) => (correct || tried[at] === "learned" ? [at] : []));
    const pick = (list) => list && sent.map((at) => list[at]);
    const outcomes = this.model.labelMany(pick(ids), pick(labels), { weights: pick(weights) });
    const all = tried.map((outcome, at) => outcomes[sent.indexOf(at)] ?? outcome.replace("corrected", "duplicate"));
    const [duplicates, unknown, corrected] = ["duplicate", "unknown", "corrected"].map((wanted) =>
      ids.filter((_, at) => all[at] === wanted),
    );
    const accepted = ids.length - duplicates.length - unknown.length;
    return { accepted, duplicates, unknown, ...(correct && { corrected }) };
  }

  learn({ rows, ids, labels, weights }) {
    // For its refusal, which comes before any row is taken.
    this.onCopy((copy) => copy.labelMany(ids, labels));
    const duplicates = ids.filter((id, at) => {
      if (ids.indexOf(id) < at) return true;
      this.model.score(rows[at], { id });
      return this.model.label(id, labels[at], { weight: weights?.[at] }) !== "learned";
    });
    return { accepted: ids.length - duplicates.length, duplicates };
  }

  decide({ decision }) {
    this.model.setDecision(decision);
    return {};
  }

  private onCopy(use) {
    const copy = EventClassifier.load(this.model.save());
    try {
      return use(copy);
    } finally {
      copy.dispose();
    }
  }
}

/** One server, or the replicas of a deployment, which take the steps in turn. */
export class Served {
  private turn = 0;

  constructor(
    private readonly servers,
    private readonly path,
    private readonly options,
  ) {}

  async create() {
    expect((await this.request("PUT", "", this.options)).status).toBe(201);
  }

  async take({ type, expires, onServer, ...sent }) {
    const { status, body } = await (type === "decide"
      ? this.request("PUT", "/decision", sent)
      : this.request("POST", `/${type}`, sent));
    if (status === 400) return { refused: body.error.row };
    expect(status, JSON.stringify(body)).toBeLessThan(300);
    const isEmpty = async () => expect((await this.status()).remembered).toBe(0);
    if (expires) await vi.waitFor(isEmpty, { timeout: 30_000, interval: 100 });
    return type === "decide" ? {} : body;
  }

  /** It goes to the replica that takes the next step, which a status request brings up to date. */
  async counts() {
    // Rows without ids are logged in the background, and their replica's status is what waits for them.
    if (this.servers.length > 1) await this.status();
    this.turn++;
    const status = await this.status();
    return { ...countsOf(status, this.options.time === undefined), remembered: status.remembered };
  }

  async snapshot() {
    const { body } = await this.request("GET", "/snapshot");
    return (this.options.time === undefined ? Classifier : EventClassifier).load(body);
  }

  /** A replica whose trainer is short of CPU says that its status is stale, and is then asked again. */
  private status() {
    const fresh = async () => {
      const { body } = await this.request("GET", "");
      expect(body.stale).toBeUndefined();
      return body;
    };
    return vi.waitFor(fresh, { timeout: 45_000, interval: 100 });
  }

  private request(method, route, body?) {
    return this.servers[this.turn % this.servers.length].request(method, this.path + route, body);
  }
}
