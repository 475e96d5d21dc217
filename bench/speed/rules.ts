/** The most rows of a stream that any tool gets. */
export const ROWS = 100_000;
export const WARM_UP_SECONDS = 1;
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
