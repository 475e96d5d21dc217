import { hashText, keyOf, mix, WORD } from "../keys";
import { endOf, startOf } from "./bounds";

const DOT = 0x2e;
const HYPHEN = 0x2d;
const SLASH = 0x2f;
const AT = 0x40;
const LONGEST_HOST = 253;

/** A hash of the text between two offsets as it was spelt, accents and scripts included. */
export function spellingHash(text: usize, spellings: usize, start: i32, end: i32, salt: u32): u64 {
  let hash = <u64>hashText(text + start, end - start, salt);
  for (let at = start; spellings && at < end; at++) {
    const spelling = load<u16>(spellings + (at << 1));
    if (spelling) hash = mix(hash, ((at - start) << 16) | spelling);
  }
  return hash;
}

/** The byte between a token and the next, or 0 if there are more. */
@inline
function linkAfter(text: usize, token: usize): i32 {
  return select<i32>(load<u8>(text + endOf(token)), 0, startOf(token + 8) - endOf(token) == 1);
}

/** Under a country, such a label is the registry's own, as in co.uk and com.au. `size` counts its dot. */
function isRegistry(label: usize, size: i32): bool {
  const name = load<u32>(label) & 0xffffff;
  // The bytes of com, net, org, gov and edu.
  const isGeneric = name == 0x6d6f63 || name == 0x74656e || name == 0x67726f || name == 0x766f67 || name == 0x756465;
  return size == 3 || (size == 4 && isGeneric);
}

/**
 * Writes three keys for each host name or IP address: the host, its domain, and a shape that says whether it is part of
 * a link or an address. A host keeps its spelling, so that a look-alike earns no trust. Returns the end of the keys.
 */
export function hashHosts(text: usize, spellings: usize, bounds: usize, end: usize, salt: u32, keys: usize): usize {
  for (let token = bounds; token + 8 < end; token += 8) {
    if (linkAfter(text, token) != DOT) continue;
    let first = token;
    while (first > bounds && linkAfter(text, first - 8) == HYPHEN) first -= 8;
    const start = startOf(first);
    // The starts of its last three labels.
    let third = start,
      second = start,
      top = start,
      dots = 0;
    for (; token + 8 < end; token += 8) {
      const link = linkAfter(text, token);
      if (link == HYPHEN) continue;
      if (link != DOT) break;
      third = second;
      second = top;
      top = startOf(token + 8);
      dots++;
    }
    const stop = endOf(token);
    const isNumeric = load<u8>(text + top) <= 0x39;
    if (stop - start > LONGEST_HOST || (isNumeric ? dots != 3 : stop - top < 2)) continue;
    const domain = stop - top == 2 && isRegistry(text + second, top - second) ? third : second;
    const before = start > 0 ? <i32>load<u8>(text + start - 1) : 0;
    const place = before == SLASH || before == AT ? before : 0;
    const shape = (place << 8) | (min(dots, 4) << 2) | (i32(isNumeric) << 1) | i32(load<u8>(text + stop) == SLASH);
    store<u32>(keys, keyOf(spellingHash(text, spellings, start, stop, salt), WORD));
    store<u32>(keys, keyOf(spellingHash(text, spellings, isNumeric ? start : domain, stop, salt), WORD), 4);
    store<u32>(keys, keyOf(mix(salt, 0x10000 | shape), WORD), 8);
    keys += 12;
  }
  return keys;
}
