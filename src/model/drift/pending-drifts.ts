import type { State } from "../../storage/container.js";
import { COUNT, type Saved } from "../../storage/saved.js";
import { MOST_NAMED } from "./field-watch.js";

const MOST_AWAITED = 64;

interface Awaited {
  readonly fields: readonly number[];
  /** Labelled rows still to come before it is given up. */
  patience: number;
}

/** Changes that unlabelled rows have shown, and that their labels will show again. */
export class PendingDrifts {
  /** Observed rows whose labels may still come. */
  private backlog = 0;
  private awaited: Awaited[] = [];

  /** `grace` is how many labelled rows past the backlog a change may take to show again. */
  constructor(private readonly grace: number) {}

  get isAwaiting(): boolean {
    return this.awaited.length > 0;
  }

  countObserved(rows: number): void {
    this.backlog += rows;
  }

  countLabelled(rows: number): void {
    this.backlog = Math.max(0, this.backlog - rows);
    if (!this.isAwaiting) return;
    for (const change of this.awaited) change.patience -= rows;
    this.awaited = this.awaited.filter(({ patience }) => patience > 0);
  }

  expect(fields: readonly number[]): void {
    if (this.awaited.push({ fields, patience: this.backlog + this.grace }) > MOST_AWAITED) this.awaited.shift();
  }

  /** Whether a change in labelled rows is an awaited one. Labels come in order, so those before it are given up. */
  claim(fields: readonly number[]): boolean {
    const place = this.awaited.findIndex(
      (change) =>
        fields.length === 0 || change.fields.length === 0 || change.fields.some((own) => fields.includes(own)),
    );
    this.awaited.splice(0, place + 1);
    return place >= 0;
  }

  save(): State {
    return { backlog: this.backlog, awaited: this.awaited };
  }

  restore(saved: Saved): void {
    this.backlog = saved.at("backlog").integer(COUNT);
    const awaited = saved.at("awaited").list([0, MOST_AWAITED]);
    this.awaited = awaited.map((item) => ({
      fields: item.at("fields").numbers([0, MOST_NAMED], COUNT),
      patience: item.at("patience").integer(COUNT),
    }));
  }
}
