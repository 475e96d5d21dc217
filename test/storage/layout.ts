// Written from docs/saved-models.md, not from the product's container, so that each checks the other.

export const HEADER_BYTES = 24;

const CRC_TABLE = Array.from({ length: 256 }, (_, byte) => {
  let value = byte;
  for (let bit = 0; bit < 8; bit++) value = value & 1 ? (value >>> 1) ^ 0xedb88320 : value >>> 1;
  return value;
});

/** Node 20's zlib has `crc32` only in later releases, so the tests carry their own. */
export function crc32(bytes) {
  let crc = -1;
  for (let index = 0; index < bytes.length; index++) crc = CRC_TABLE[(crc ^ bytes[index]) & 255] ^ (crc >>> 8);
  return ~crc >>> 0;
}

export function split(bytes) {
  const file = Buffer.from(bytes);
  const end = HEADER_BYTES + file.readUInt32LE(20);
  return { version: file.readUInt32LE(8), json: file.toString("utf8", HEADER_BYTES, end), arrays: file.subarray(end) };
}

/** A file with a true header and checksum, whatever it holds. */
export function join({ version = 2, json, arrays }) {
  const text = Buffer.from(json);
  const file = Buffer.concat([Buffer.alloc(HEADER_BYTES), text, arrays]);
  file.write("\x89SKEW\r\n\x1a", "latin1");
  file.writeUInt32LE(version, 8);
  file.writeUInt32LE(file.length, 12);
  file.writeUInt32LE(text.length, 20);
  file.writeUInt32LE(crc32(file.subarray(20)), 16);
  return file;
}
