import type { Unpacked } from "../../storage/container.js";
import type { Saved } from "../../storage/saved.js";
import { fromFormat1 } from "./format-1.js";

/** Each step rewrites a model of one format version as one of the next. The first takes version 1. */
const MIGRATIONS: readonly ((model: Saved) => void)[] = [fromFormat1];

/** Brings a model of any released format to today's, so that the `restore` methods know only that. */
export function migrate({ version, saved }: Unpacked): Saved {
  for (const step of MIGRATIONS.slice(version - 1)) step(saved);
  return saved;
}
