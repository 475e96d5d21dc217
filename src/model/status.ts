import type { SeenKind } from "../features/field.js";
import type { Label } from "../features/row.js";
import type { MemberStatus } from "../learners/learner.js";
import type { DriftStatus } from "./drift/monitor.js";

export interface Status {
  learner: string;
  /** Whether it was loaded from a predict-only save, and so cannot learn. */
  predictOnly: boolean;
  /** Labelled rows taken in. */
  learned: number;
  /** Those of them that wait for their chunk to fill. */
  pending: number;
  chunks: number;
  /** In order of first appearance, which is the order of `predictColumns`. */
  classes: Label[];
  /** Labelled rows by class. */
  counts: Record<string, number>;
  positive: Label | null;
  /** The probability from which `positive` is the label. `null` if no one number decides that. */
  threshold: number | null;
  fields: Record<string, SeenKind>;
  /** The changes found in the stream so far. */
  drift: DriftStatus;
  /** Labels and values that were taken, but look like mistakes. */
  warnings: string[];
  members: MemberStatus[];
  /** Rows that the learner stores. */
  archive: number;
  /** Held in the WASM heap. */
  bytes: number;
}
