import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { Classifier } from "../../src/index.js";
import { noisy, stream } from "../contract/streams.js";
import { crc32, join, split } from "./layout.js";

const model = new Classifier({ learner: "naive-bayes", chunkSize: 10 });
const { rows, labels } = stream(noisy, 15);
model.learnMany(rows, labels);
const good = Buffer.from(model.save());

const loading = (bytes) => () => Classifier.load(bytes);

function withVersion(version) {
  const bytes = Buffer.from(good);
  bytes.writeUInt32LE(version, 8);
  return bytes;
}

test("a file has the documented layout and the standard CRC-32", () => {
  expect(crc32(Buffer.from("123456789"))).toBe(0xcbf43926);
  expect(join(split(good))).toEqual(good);
});

test("it loads from an ArrayBuffer or an unaligned view, and keeps no hold on either", () => {
  const buffer = Uint8Array.from(good).buffer;
  const view = Buffer.concat([Buffer.alloc(3), good]).subarray(3);
  const loaded = [buffer, view].map((source) => Classifier.load(source));
  new Uint8Array(buffer).fill(0);
  view.fill(0);
  for (const each of loaded) expect(Buffer.from(each.save())).toEqual(good);
});

test.each([["model.skew"], [null], [undefined], [[1, 2]], [new Float32Array(8)]])("%j is not bytes", (value) => {
  expect(loading(value)).toThrow(/must be a Uint8Array or an ArrayBuffer/);
});

test.each([
  ["an empty file", Buffer.alloc(0)],
  ["CSV", Buffer.from("x,y,label\n1,2,a\n")],
  ["PNG", Buffer.from("\x89PNG\r\n\x1a\n", "latin1")],
  ["a gzipped model", gzipSync(good)],
  ["a model that was read as text", Buffer.from(good.toString())],
])("%s is refused as foreign", (_, bytes) => {
  expect(loading(bytes)).toThrow(/^not a Skewstream model/);
});

test("a file cut at any byte is refused as truncated", () => {
  for (let end = 1; end < good.length; end++) expect(loading(good.subarray(0, end))).toThrow(/is truncated/);
});

test("a flipped bit in any byte from the checksum on is refused as corrupted", () => {
  for (let at = 16; at < good.length; at++) {
    const bytes = Buffer.from(good);
    bytes[at] ^= 1 << (at % 8);
    expect(loading(bytes)).toThrow(/corrupted: its checksum/);
  }
});

test.each([
  ["bytes after the end", Buffer.concat([good, Buffer.from("\n")])],
  ["version 0", withVersion(0)],
  ...["{", "null", "[]", "{}"].map((json) => [`the description ${json}`, join({ ...split(good), json })]),
  ["no arrays", join({ ...split(good), arrays: Buffer.alloc(0) })],
])("a file with %s is refused as corrupted", (_, bytes) => {
  expect(loading(bytes)).toThrow(/^the model is corrupted/);
});

test("a newer format is named as such, whatever follows its header", () => {
  expect(loading(withVersion(3).subarray(0, 30))).toThrow(/format version 3, from a newer Skewstream/);
});

test.each([
  [{ predictOnly: "yes" }, /"predictOnly" must be true or false/],
  [{ metadata: [1] }, /"metadata" must be an object/],
  [{ predictonly: true }, /unknown option "predictonly"/],
])("save refuses the options %j", (options, message) => {
  expect(() => model.save(options)).toThrow(message);
});
