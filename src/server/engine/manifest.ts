import { QUEUES as LEDGER_QUEUES } from "../../events/ledger/ledger.js";
import type { Dialect } from "../../events/ledger/transfer.js";
import type { FeedbackSettings, ModelGauges, ModelVersion } from "../service.js";
import type { Range } from "./paged-queue.js";

export const QUEUES = [...LEDGER_QUEUES, "former"] as const;
export type QueueName = (typeof QUEUES)[number];

/** What a checkpoint says of a model, beside its save and the pages of its ids. */
export interface Manifest {
  /** The position in the log of the last command that changed it. */
  readonly modelVersion: number;
  /** The position at which it was created or installed. */
  readonly since: number;
  readonly feedback: FeedbackSettings;
  /** Whether its decision rule has been changed since then. */
  readonly isDecided?: boolean;
  readonly gauges: Omit<ModelGauges, "name" | "predictedRows" | "acceptedLabels">;
  // Format 1 had none of these.
  readonly queues?: Readonly<Partial<Record<QueueName, Range>>>;
  readonly dialect?: Dialect;
  readonly versions?: readonly ModelVersion[];
}
