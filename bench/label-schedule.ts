import { Option } from "commander";

export const REGIMES = ["prompt", "immediate", "delayed", "batched"] as const;
export type Regime = (typeof REGIMES)[number];

/** When each label of a stream arrives. Every tool is given the same one. */
export interface Schedule {
  readonly regime: Regime;
  readonly chunk: number;
  /**
   * For each chunk, the rows whose labels have arrived once it is predicted, in order. The last rows' may never come.
   * An immediate label does not wait for the chunk's end: it follows its own row's prediction.
   */
  readonly arrivals: readonly (readonly number[])[];
  /** The first chunk that is scored: until then some or all classes have had no chance to be learned. */
  readonly firstScored: number;
}

/** The delay, and the time between batches. */
const LATE_CHUNKS = 10;

export const labelsOption = new Option(
  "--labels <regime>",
  `immediate: after each row; delayed: ${LATE_CHUNKS} chunks late; batched: all but the commonest class's come every ${LATE_CHUNKS} chunks`,
)
  .choices(REGIMES)
  .default("prompt");

export function scheduleOf(regime: Regime, labels: readonly string[], chunk: number): Schedule {
  const chunks = Array.from({ length: Math.ceil(labels.length / chunk) }, (): number[] => []);
  for (let row = 0; row < labels.length; row++) chunks[Math.floor(row / chunk)].push(row);
  if (regime === "prompt" || regime === "immediate") return { regime, chunk, arrivals: chunks, firstScored: 1 };
  if (regime === "batched") return { regime, chunk, arrivals: batch(chunks, labels), firstScored: LATE_CHUNKS };
  const arrivals = chunks.map((_, index) => (index < LATE_CHUNKS ? [] : chunks[index - LATE_CHUNKS]));
  return { regime, chunk, arrivals, firstScored: LATE_CHUNKS + 1 };
}

function batch(chunks: readonly number[][], labels: readonly string[]): number[][] {
  const common = commonest(labels);
  const held: number[] = [];
  return chunks.map((rows, index) => {
    const arriving: number[] = [];
    for (const row of rows) (labels[row] === common ? arriving : held).push(row);
    return (index + 1) % LATE_CHUNKS === 0 ? arriving.concat(held.splice(0)) : arriving;
  });
}

/** Over the whole stream; of equals, the first to appear. */
function commonest(labels: readonly string[]): string | undefined {
  const counts = new Map<string, number>();
  for (const label of labels) counts.set(label, (counts.get(label) ?? 0) + 1);
  return [...counts].sort(([, a], [, b]) => b - a).at(0)?.[0];
}
