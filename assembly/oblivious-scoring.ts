/** Thirty-two rows' leaves in each of up to 256 trees, as byte offsets into that tree's leaves. */
const reached = memory.data(256 * 32, 16);

/**
 * margins[output][row] += the sum over trees of the row's leaf. Leaves are f32, laid out [tree][output][leaf].
 * `depth` is at most 6, and `treeCount` at most 256.
 */
export function scoreOblivious(
  splits: usize,
  leaves: usize,
  treeCount: i32,
  depth: i32,
  outputs: i32,
  bins: usize,
  stride: i32,
  rowCount: i32,
  margins: usize,
): void {
  const outputBytes = 4 << depth;
  const treeBytes = outputs * outputBytes;
  const lastTree = reached + (treeCount << 5);
  for (let block = 0; block < rowCount; block += 32) {
    let split = splits;
    for (let tree = reached; tree < lastTree; tree += 32) {
      let low = i8x16.splat(0),
        high = low;
      for (const end = split + (depth << 2); split < end; split += 4) {
        const column = bins + block + i32(load<u16>(split)) * stride;
        const threshold = v128.load8_splat(split, 2);
        low = i8x16.sub(i8x16.add(low, low), i8x16.gt_s(v128.load(column), threshold));
        high = i8x16.sub(i8x16.add(high, high), i8x16.gt_s(v128.load(column, 16), threshold));
      }
      v128.store(tree, i16x8.shl(low, 2));
      v128.store(tree, i16x8.shl(high, 2), 16);
    }
    for (let output = 0; output < outputs; output++) {
      for (let row = 0, end = min(32, rowCount - block); row < end; row += 8) {
        let low = f32x4.splat(0),
          high = low;
        let own = leaves + output * outputBytes;
        for (let tree = reached + row; tree < lastTree; tree += 32, own += treeBytes) {
          low = f32x4.add(low, fourLeaves(own, tree));
          high = f32x4.add(high, fourLeaves(own, tree + 4));
        }
        const out = margins + ((output * stride + block + row) << 2);
        v128.store(out, f32x4.add(v128.load(out), low));
        v128.store(out, f32x4.add(v128.load(out, 16), high), 16);
      }
    }
  }
}


@inline
function fourLeaves(leaves: usize, offsets: usize): v128 {
  const two = v128.load32_lane(leaves + load<u8>(offsets, 1), v128.load32_zero(leaves + load<u8>(offsets)), 1);
  return v128.load32_lane(leaves + load<u8>(offsets, 3), v128.load32_lane(leaves + load<u8>(offsets, 2), two, 2), 3);
}
