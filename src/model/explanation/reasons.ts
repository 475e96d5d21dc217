import { type Part, RowParts, type Subject } from "./parts.js";
import { LEAST_EFFECT, type Variants } from "./variants.js";

export interface Reason extends Subject {
  /** How far the log odds of the predicted label fall without it. Negative if it speaks against that label. */
  effect: number;
  /** Set if the effect is not that of taking it out, but is against `typical` values, or is what it says `alone`. */
  method?: "typical" | "alone";
}

/** A round reads about this many cells and characters, in no fewer and no more groups than these. */
const ROUND_CELLS = 2 ** 20;
const FEWEST_GROUPS = 16;
const MOST_GROUPS = 1_024;

type Measure = (group: readonly Part[]) => number;

/** The largest effects, the largest first. */
export function findReasons(found: RowParts, variants: Variants, limit: number): Reason[] {
  const { excerpt } = found;
  const groups = Math.floor(ROUND_CELLS / (variants.cells + found.characters));
  const most = Math.max(FEWEST_GROUPS, Math.min(MOST_GROUPS, groups));
  const reasons: Reason[] = [];
  const add = (parts: readonly Part[], roughly: Measure, exactly: Measure, alone?: "alone"): void => {
    const singles = shortlist(parts, most, roughly).map((part) => [part]);
    for (const { members, effect } of rank(singles, exactly)) {
      if (reasons.length === limit || Math.abs(effect) < LEAST_EFFECT) return;
      const [part] = members;
      const method = alone ?? (part.column >= 0 && "typical");
      if (variants.knows(part)) reasons.push({ ...part.subject, effect, ...(method && { method }) });
    }
  };
  const removedFrom = (row = found.row): Measure => {
    const before = variants.logOddsWithout([], row);
    return (group) => before - variants.logOddsWithout(group, row);
  };
  add(found.parts, removedFrom(excerpt), removedFrom());
  if (reasons.length > 0) return reasons;

  // The evidence may be so plentiful that no part is missed, so each is asked what it says alone.
  const parts = new RowParts(excerpt, found.schema).parts.filter(({ hasWords }) => !hasWords);
  const bare = variants.logOddsWithout(parts, excerpt);
  const alone: Measure = (group) => {
    const kept = new Set(group);
    const others = parts.filter((part) => !kept.has(part));
    return variants.logOddsWithout(others, excerpt) - bare;
  };
  add(parts, alone, alone, "alone");
  return reasons;
}

/**
 * Trying every part costs the square of a row's size, so a long row's parts are
 * first tried in groups, and each round keeps the quarter of the groups that mattered most.
 */
function shortlist(parts: readonly Part[], most: number, effectOf: Measure): readonly Part[] {
  if (parts.length <= most) return parts;
  const edge = (group: number): number => Math.floor((group * parts.length) / most);
  const groups = Array.from({ length: most }, (_, group) => parts.slice(edge(group), edge(group + 1)));
  const kept = rank(groups, effectOf).slice(0, most / Math.min(4, Math.ceil(parts.length / most)));
  const left = kept.flatMap(({ members }) => members);
  return shortlist(left, most, effectOf);
}

function rank(groups: readonly Part[][], effectOf: Measure): { members: Part[]; effect: number }[] {
  return groups
    .map((members) => ({ members, effect: effectOf(members) }))
    .sort((a, b) => Math.abs(b.effect) - Math.abs(a.effect));
}
