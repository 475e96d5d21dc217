// A WASM binary is a header of 8 bytes and then sections, each an id, a size and that many bytes. The export section is
// a count and then, for each export, a name (a length and UTF-8), a kind of one byte and an index. Numbers are LEB128.

const HEADER_BYTES = 8;
const EXPORT_SECTION = 7;

/** The same module with other names for its exports. */
export function renameExports(binary: Uint8Array, rename: (name: string) => string): Uint8Array {
  let at = HEADER_BYTES;
  const take = (count: number): Uint8Array => {
    at += count;
    return binary.subarray(at - count, at);
  };
  const readNumber = (): number => {
    const byte = binary[at++];
    return byte < 0x80 ? byte : byte - 0x80 + 0x80 * readNumber();
  };

  while (binary[at++] !== EXPORT_SECTION) {
    if (at > binary.length) throw new Error("the WASM has no exports");
    take(readNumber());
  }
  const before = binary.subarray(0, at);
  readNumber();
  const count = readNumber();
  const section = encodeNumber(count);
  for (let index = 0; index < count; index++) {
    const name = Buffer.from(rename(Buffer.from(take(readNumber())).toString()));
    section.push(...encodeNumber(name.length), ...name, ...take(1), ...encodeNumber(readNumber()));
  }
  return Buffer.concat([before, Buffer.from([...encodeNumber(section.length), ...section]), binary.subarray(at)]);
}

function encodeNumber(value: number): number[] {
  return value < 0x80 ? [value] : [0x80 + (value % 0x80), ...encodeNumber(Math.floor(value / 0x80))];
}
