import { isRecord } from "../features/type-guards.js";

/**
 * History carries the present, so the learner's job is to remember a long stretch of the stream. Rare rows weigh little
 * in it, which calls for a light penalty.
 */
const LONG_MEMORY = {
  "slow-boost": { trees: 200, depth: 4, l2: 0.5, sampleSize: 4_000 },
};

const WITH_HISTORY = {
  mix: ["slow-boost", "logistic", "linear"],
  lead: "slow",
  archiveSize: 32_000,
  emphasis: 2,
  observeEvery: 128,
  trackShares: false,
};

/** The options for a classifier of rows with history. Whatever the user gave stands. */
export function withHistoryDefaults(given: Readonly<Record<string, unknown>>): Record<string, unknown> {
  if ((given.learner ?? "auto") !== "auto") return { ...given };
  const chosen = Object.entries(given).filter(([, value]) => value !== undefined);
  const options: Record<string, unknown> = { ...WITH_HISTORY, ...Object.fromEntries(chosen) };
  const { mix, memberOptions = {} } = options;
  if (!Array.isArray(mix) || !isRecord(memberOptions)) return options;
  const members = Object.entries(LONG_MEMORY).flatMap(([name, defaults]) => {
    const own = memberOptions[name] ?? {};
    return mix.includes(name) && isRecord(own) ? [[name, { ...defaults, ...own }]] : [];
  });
  return { ...options, memberOptions: { ...memberOptions, ...Object.fromEntries(members) } };
}
