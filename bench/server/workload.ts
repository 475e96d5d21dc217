import type { StreamRows } from "../suite.js";

export const TRAINING_BATCH = 5_000;

/** How long a figure is measured. What is compared takes turns, so that a change in the machine's speed falls on both. */
export interface Plan {
  readonly trainingRows: number;
  readonly warmsUp: boolean;
  readonly turns: number;
  readonly seconds: number;
}

export const FULL_PLAN: Plan = { trainingRows: 50_000, warmsUp: true, turns: 2, seconds: 5 };
/** It shows only that a figure can be measured. */
export const QUICK_PLAN: Plan = { trainingRows: TRAINING_BATCH, warmsUp: false, turns: 1, seconds: 1 };

/** A trained model's address, and the rows that it was not trained on. */
export class Workload {
  constructor(
    readonly url: string,
    private readonly stream: StreamRows,
  ) {}

  /** The rows start again when they run out. */
  batch(number: number, size: number): StreamRows {
    const { rows, labels } = this.stream;
    const places = Array.from({ length: size }, (_, at) => (number * size + at) % rows.length);
    return { rows: places.map((at) => rows[at]), labels: places.map((at) => labels[at]) };
  }

  /** Serialised beforehand, since the client shares the cores with the server. */
  predictionBodies(count: number, size: number): string[] {
    return Array.from({ length: count }, (_, number) => JSON.stringify({ rows: this.batch(number, size).rows }));
  }

  /** Resolves once every acknowledged label is learned, which a model's status waits for. */
  settle(): Promise<void> {
    return call("GET", this.url);
  }
}

export async function trainModel(
  serverUrl: string,
  { rows, labels }: StreamRows,
  name = "credit",
  { trainingRows } = FULL_PLAN,
): Promise<Workload> {
  const url = `${serverUrl}/v1/models/${name}`;
  const workload = new Workload(url, { rows: rows.slice(trainingRows), labels: labels.slice(trainingRows) });
  await call("PUT", url, { learner: "auto" });
  for (let start = 0; start < trainingRows; start += TRAINING_BATCH) {
    const end = start + TRAINING_BATCH;
    await call("POST", `${url}/learn`, { rows: rows.slice(start, end), labels: labels.slice(start, end) });
    await workload.settle();
  }
  return workload;
}

export async function call(method: string, url: string, body?: object): Promise<void> {
  const sent = body && { headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  const reply = await fetch(url, { method, ...sent });
  const text = await reply.text();
  if (!reply.ok) throw new Error(`${method} ${url} got ${reply.status}: ${text}`);
}
