/** Stated in docs/server.md. */
export const SERVER_LIMITS = {
  idLength: 256,
  jsonDepth: 64,
  /** Explanations are costly, and other predictions wait for them. */
  explainedRows: 20,
  /** The most that a saved model can be. */
  snapshotBytes: 2 ** 30,
  /** For a request to arrive in full, and for those in flight to end once the server is told to stop. */
  requestSeconds: 300,
  drainSeconds: 10,
  /** The window in which an id is learned once: this many of a model's latest learned ids. */
  learnedIds: 1_000_000,
  rememberedRows: 10_000_000,
  /** Rows, and bytes of them, that may wait in one backlog. */
  waitingRows: 50_000,
  waitingBytes: 64 * 2 ** 20,
  /** Earlier states that a model keeps, and how old the last must be before labels make another. */
  versions: 8,
  versionSeconds: 3_600,
  /** On Kafka. One message names them all. */
  partitionModels: 1_000,
} as const;

export const MODEL_NAME = /^[A-Za-z0-9][A-Za-z0-9_.-]{0,63}$/;

export const SERVER_DEFAULTS = {
  port: 8080,
  host: "127.0.0.1",
  maxModels: 100,
  maxBatch: 10_000,
  maxBody: 16 * 2 ** 20,
  kafkaPrefix: "skewstream",
  kafkaPartitions: 8,
} as const;

export const DEFAULT_FEEDBACK = { maxRows: 100_000, maxAgeSeconds: 30 * 24 * 3600 } as const;

/** The most that an option which sizes a model may be, since models share a heap and a learning thread. */
export const OPTION_LIMITS: Readonly<Record<string, number>> = {
  chunkSize: 10_000,
  observeEvery: 10_000,
  members: 100,
  archiveSize: 32_000,
  sampleSize: 10_000,
  sparseFeatures: 4_096,
  weights: 2 ** 22,
  iterations: 10,
  concepts: 8,
};
