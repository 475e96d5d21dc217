/** The most rows of a stream that any tool gets. */
export const ROWS = 60_000;
/** A text, or a row of words, takes about as long as this many rows of a table, so fewer of them are used. */
export const ROWS_A_TEXT = 10;
export const WARM_UP_SECONDS = 1;
/** Longer, since Node's compiling threads are on our clock until they are done. */
export const OUR_WARM_UP_SECONDS = 2;
export const CAP_SECONDS = 1.5;
/** For the warm-up of a prediction loop, and again for its timing. Also the least time of our warm passes. */
export const LOOP_SECONDS = 0.3;

export interface Settings {
  readonly rounds: number;
  readonly rows: number;
  readonly cap: number;
  /** The folder of another build of ours. */
  readonly before?: string;
}
