// Bounds are (start, end) pairs of i32, one for each token of a text, as offsets into it.

/** Where the token starts. */
@inline
export function startOf(token: usize): i32 {
  return load<i32>(token);
}


@inline
export function endOf(token: usize): i32 {
  return load<i32>(token, 4);
}


@inline
export function within(bytes: v128, first: i8, count: i8): v128 {
  return i8x16.lt_u(i8x16.sub(bytes, i8x16.splat(first)), i8x16.splat(count));
}

/**
 * Lower-cases UTF-8 text in place, lists its tokens and returns their number. A token is a run of ASCII letters, digits,
 * `$` and bytes above 127. `bounds` takes length + 1 integers.
 */
export function findTokens(text: usize, length: i32, bounds: usize): i32 {
  v128.store(text + length, i8x16.splat(0));
  let count = 0,
    carry = 0;
  for (let at = 0; at <= length; at += 16) {
    const raw = v128.load(text + at);
    const bytes = v128.or(raw, v128.and(within(raw, 0x41, 26), i8x16.splat(0x20)));
    v128.store(text + at, bytes);
    const letters = v128.or(within(bytes, 0x61, 26), i8x16.eq(bytes, i8x16.splat(0x24)));
    const inToken = i8x16.bitmask(v128.or(v128.or(letters, within(bytes, 0x30, 10)), bytes));
    for (let changes = (inToken ^ ((inToken << 1) | carry)) & 0xffff; changes; changes &= changes - 1) {
      store<i32>(bounds + (count++ << 2), at + ctz(changes));
    }
    carry = inToken >> 15;
  }
  return count >> 1;
}
