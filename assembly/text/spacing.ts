import { endOf, startOf } from "./bounds";

/** Fewer single letters in a row are ordinary: "am I a". */
const SHORTEST_RUN = 3;

/** One byte, or two for a letter of Cyrillic, Greek, Hebrew or Arabic. */
@inline
function isLetter(text: usize, token: usize): bool {
  const size = endOf(token) - startOf(token);
  return size <= 1 + i32(load<u8>(text + startOf(token)) >= 0xc4);
}

/** How far a token is from the one before. A space parts more than a dot does. */
@inline
function gapBefore(text: usize, token: usize): i32 {
  return 2 * (startOf(token) - endOf(token - 8)) + i32(load<u8>(text + endOf(token - 8)) <= 0x20);
}

/**
 * Makes words of "f r e e  c a s h" and "f.r.e.e c.a.s.h", in place: in each run of single letters, the narrowest gap
 * that comes twice in a row closes. A run with none follows the one before. Returns the new end of the bounds.
 */
export function closeSpacing(text: usize, spellings: usize, bounds: usize, end: usize): usize {
  // Few texts have such a run, and this finds the first with no branch to mispredict.
  let token = bounds;
  let run = 0;
  for (; token < end && run < SHORTEST_RUN; token += 8) run = (run + 1) & -i32(isLetter(text, token));
  if (run < SHORTEST_RUN) return end;
  token -= SHORTEST_RUN << 3;
  let out = token;
  let spacer = 0;
  while (token < end) {
    let last = token;
    let narrowest = i32.MAX_VALUE;
    for (let before = 0; last + 8 < end && isLetter(text, last) && isLetter(text, last + 8); last += 8) {
      const gap = gapBefore(text, last + 8);
      if (gap == before) narrowest = min(narrowest, gap);
      before = gap;
    }
    if (narrowest < i32.MAX_VALUE) spacer = narrowest;
    for (let gap = -1; token <= last; token += 8) {
      const start = startOf(token),
        stop = endOf(token);
      const joins = gap == spacer;
      // Measured before this token's bytes and bounds move.
      if (token < last) gap = gapBefore(text, token + 8);
      if (!joins) {
        store<u64>(out, load<u64>(token));
        out += 8;
        continue;
      }
      let to = endOf(out - 8);
      for (let at = start; at < stop; at++, to++) {
        store<u8>(text + to, load<u8>(text + at));
        store<u8>(text + at, 0x20);
        if (spellings) store<u16>(spellings + (to << 1), load<u16>(spellings + (at << 1)));
      }
      store<i32>(out - 4, to);
    }
  }
  return out;
}
