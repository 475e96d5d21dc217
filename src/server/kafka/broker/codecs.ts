import { decompress as unzstd } from "fzstd";
import kafkajs from "kafkajs";
import snappy from "kafkajs-snappy";
import lz4 from "lz4js";

const { CompressionCodecs, CompressionTypes } = kafkajs;

const reading = (decompress: (bytes: Buffer) => Uint8Array) => () => ({
  decompress: async (bytes: Buffer): Promise<Buffer> => Buffer.from(decompress(bytes)),
});

const CODECS = [
  [CompressionTypes.Snappy, snappy],
  [CompressionTypes.LZ4, reading((frame) => lz4.decompress(withoutBlockChecksums(frame)))],
  [CompressionTypes.ZSTD, reading(unzstd)],
] as const;

const LZ4 = { flagsAt: 4, hasBlockChecksums: 0x10, hasContentSize: 0x08, blockSize: 0x7fff_ffff };

/** lz4js looks for a block's checksum before the block, where the format has it after. It checks none of them. */
function withoutBlockChecksums(frame: Buffer): Buffer {
  const flags = frame[LZ4.flagsAt];
  if (!(flags & LZ4.hasBlockChecksums)) return frame;
  let at = flags & LZ4.hasContentSize ? 15 : 7;
  const parts = [frame.subarray(0, at)];
  while (frame.readUInt32LE(at) !== 0) {
    const end = at + 4 + (frame.readUInt32LE(at) & LZ4.blockSize);
    parts.push(frame.subarray(at, end));
    at = end + 4;
  }
  const plain = Buffer.concat([...parts, frame.subarray(at)]);
  plain[LZ4.flagsAt] &= ~LZ4.hasBlockChecksums;
  return plain;
}

/** kafkajs knows only gzip, and users' producers choose their own compression. */
export function addMissingCodecs(): void {
  for (const [type, codec] of CODECS) {
    // The table is global, and a program that calls `serve` may have filled it. A gap in it throws.
    try {
      CompressionCodecs[type]();
    } catch {
      CompressionCodecs[type] = codec;
    }
  }
}
