import type { Arena } from "./heap.js";

/**
 * Frees the arena of a model that was never disposed of. Cloudflare Workers with an older compatibility date have no
 * such registry, and there only `dispose` frees a model.
 */
export const abandoned: FinalizationRegistry<Arena> | undefined =
  globalThis.FinalizationRegistry && new FinalizationRegistry((arena) => arena.free());
