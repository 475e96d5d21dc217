/** A stream is cut off at this size, which keeps the whole run to a few minutes. */
export const CELLS = 3_000_000;
/** What a text, or a row of words, counts for. */
export const CELLS_A_TEXT = 500;
export const WARM_UP_SECONDS = 1;
/** Longer, since Node's compiling threads are on our clock until they are done. */
export const OUR_WARM_UP_SECONDS = 2;
export const CAP_SECONDS = 1.5;
/** For the warm-up of a prediction loop, and again for its timing. Also the least time of our warm passes. */
export const LOOP_SECONDS = 0.3;

export interface Settings {
  readonly rounds: number;
  readonly cells: number;
  readonly cap: number;
  /** The folder of another build of ours. */
  readonly before?: string;
}
