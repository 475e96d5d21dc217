import type { EventClassifierOptions } from "../../src/events/index.js";

export interface Model {
  readonly name: string;
  readonly options: EventClassifierOptions;
  readonly clients: number;
  /** From one of a client's events to its next. */
  readonly gapSeconds: number;
}

/** Nothing may expire or be pushed out, so that every id can be accounted for. */
const common = { positive: "fraud", feedback: { maxRows: 10_000_000, maxAgeSeconds: 1e9, correctionSeconds: 1e9 } };

export const MODELS: readonly Model[] = [
  // With one client, the order of its commands is known, and so is every byte of its history.
  { name: "ordered", clients: 1, gapSeconds: 10, options: { ...common, time: "at", entities: ["card", "shop"] } },
  // Time stands still and each client has its own cards, so their history is the same however the clients interleave.
  {
    name: "shared",
    clients: 3,
    gapSeconds: 0,
    options: { ...common, learner: "linear", time: "at", entities: ["card"] },
  },
  { name: "plain", clients: 2, gapSeconds: 0, options: { ...common, learner: "linear" } },
];
