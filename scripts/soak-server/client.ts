import { deepStrictEqual } from "node:assert/strict";
import { Random } from "../../src/math/random.js";
import type { FeedbackReceipt, PredictReply } from "../../src/server/service.js";
import type { Model } from "./models.js";
import type { Target } from "./target.js";

const START = Date.UTC(2026, 0, 1);
const LARGEST_BATCH = 20;
/** A card has this many events, among those of a few others. The count is small enough to be read back exactly. */
const CARD_EVENTS = 10;
const CARDS_AT_ONCE = 4;

export type Payment = { at: number; card: string; shop: string; amount: number };

/** An acknowledged request. With rows and labels it is `learn`, and with only one of them `predict` or `feedback`. */
export interface Sent {
  readonly ids: string[];
  readonly rows?: Payment[];
  readonly labels?: string[];
  readonly weights?: number[];
}

/** Sends one request at a time until it is acknowledged, checks the reply, and notes what the server must now hold. */
export class Client {
  readonly sent: Sent[] = [];
  readonly waiting: string[] = [];
  /** The latest label of each id. */
  readonly labels = new Map<string, string>();
  corrections = 0;
  /** Requests with labels that were applied, though a kill took their replies. */
  appliedUnanswered = 0;
  private readonly labelled: string[] = [];
  private readonly random: Random;
  private events = 0;

  constructor(
    private readonly target: Target,
    readonly model: Model,
    private readonly name: string,
    seed: number,
  ) {
    this.random = new Random(seed);
  }

  async step(): Promise<void> {
    const [draw, size] = [this.random.fraction(), 1 + this.below(LARGEST_BATCH)];
    if (draw < 0.4) await this.predict(size);
    else if (draw < 0.72) await this.feedback(size);
    else if (draw < 0.8) await this.learn(size);
    else if (draw < 0.9) await this.correct(size);
    else if (draw < 0.98) await this.contradict(size);
    // Keeping a version stores a snapshot, so kills fall on that too.
    else await this.target.send("POST", `${this.model.name}/versions`);
  }

  /** Labels waiting rows, in no order. */
  async feedback(size: number): Promise<void> {
    const { waiting } = this;
    const ids = Array.from(
      { length: Math.min(size, waiting.length) },
      () => waiting.splice(this.below(waiting.length), 1)[0],
    );
    await this.label("feedback", { ids, labels: this.newLabels(ids), weights: ids.map(() => 1 + this.below(3)) });
  }

  private async predict(size: number): Promise<void> {
    const request = this.newEvents(size);
    const { body } = await this.target.send<PredictReply>("POST", `${this.model.name}/predict`, request);
    deepStrictEqual([body.predictions.map(({ id }) => id), body.remembered], [request.ids, undefined]);
    this.sent.push(request);
    this.waiting.push(...request.ids);
  }

  private async learn(size: number): Promise<void> {
    const { ids, rows } = this.newEvents(size);
    await this.label("learn", { ids, rows, labels: this.newLabels(ids) });
  }

  private async correct(size: number): Promise<void> {
    const request = this.opposites(Math.ceil(size / 4));
    await this.label("feedback", request, true);
    this.corrections += request.ids.length;
  }

  /** Without `correct`, the label that was acknowledged stands, however many kills ago that was. */
  private async contradict(size: number): Promise<void> {
    const request = this.opposites(size);
    const { body } = await this.target.send("POST", `${this.model.name}/feedback`, request);
    deepStrictEqual(body, { accepted: 0, duplicates: request.ids, unknown: [] });
  }

  private async label(
    route: "learn" | "feedback",
    request: Sent & { labels: string[] },
    correct?: true,
  ): Promise<void> {
    const { ids, labels } = request;
    const { body, isRepeat } = await this.target.send<FeedbackReceipt>("POST", `${this.model.name}/${route}`, {
      ...request,
      correct,
    });
    // A request that got no reply was applied wholly or not at all.
    const wasApplied = isRepeat && body.duplicates.length > 0;
    const [accepted, duplicates] = wasApplied ? [[], ids] : [ids, []];
    const more = route === "learn" ? {} : { unknown: [], ...(correct && { corrected: accepted }) };
    deepStrictEqual(body, { accepted: accepted.length, duplicates, ...more });
    if (wasApplied) this.appliedUnanswered++;
    this.sent.push(request);
    if (!correct) this.labelled.push(...ids);
    for (const [at, id] of ids.entries()) this.labels.set(id, labels[at]);
  }

  private newEvents(size: number): { ids: string[]; rows: Payment[] } {
    const numbers = Array.from({ length: size }, () => this.events++);
    const rows = numbers.map((number) => ({
      at: START + 1000 * this.model.gapSeconds * number,
      card: `${this.name}-${Math.floor(number / (CARD_EVENTS * CARDS_AT_ONCE))}-${number % CARDS_AT_ONCE}`,
      shop: `s${this.below(30)}`,
      amount: 1 + this.below(200),
    }));
    return { ids: numbers.map((number) => `${this.name}-${number}`), rows };
  }

  private newLabels(ids: readonly string[]): string[] {
    return ids.map(() => (this.below(10) === 0 ? "fraud" : "fine"));
  }

  /** Up to that many labelled ids, each with the label that it does not have. */
  private opposites(size: number): { ids: string[]; labels: string[] } {
    const { labelled } = this;
    const ids = [
      ...new Set(Array.from({ length: Math.min(size, labelled.length) }, () => labelled[this.below(labelled.length)])),
    ];
    return { ids, labels: ids.map((id) => (this.labels.get(id) === "fine" ? "fraud" : "fine")) };
  }

  private below(limit: number): number {
    return Math.floor(limit * this.random.fraction());
  }
}
