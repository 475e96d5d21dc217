import { join } from "node:path";
import { PassThrough, Readable } from "node:stream";
import { gzipSync } from "node:zlib";
import { afterEach, expect, test, vi } from "vitest";
import { readRows } from "../../src/node.js";
import { expectRefusal, folder, readAll, write } from "./files.js";

const text = 'x,class\r\n"é\r\n😀",a\r\nz,b\r\n';
const expected = { rows: [{ x: "é\n😀" }, { x: "z" }], labels: ["a", "b"], lines: [2, 4] };
const pipeIn = (stream) => vi.spyOn(process, "stdin", "get").mockReturnValue(stream);

afterEach(() => vi.restoreAllMocks());

test("unzips, and reports progress in stored bytes", async () => {
  const zipped = gzipSync(text);
  const onProgress = vi.fn();
  expect(await readAll(write("ROWS.CSV.GZ", zipped), { onProgress })).toMatchObject(expected);
  expect(onProgress).toHaveBeenLastCalledWith(zipped.length, zipped.length);
});

test("reads standard input that comes a byte at a time", async () => {
  pipeIn(Readable.from([...Buffer.from(text)].map((byte) => Buffer.of(byte))));
  expect(await readAll("-", { format: "csv" })).toMatchObject(expected);
});

test("gives rows while the input is open, and closes it when the loop is left", async () => {
  const input = new PassThrough();
  pipeIn(input);
  input.write(text);
  const source = await readRows("-", { format: "csv" });
  for await (const batch of source) {
    expect(batch).toEqual(expected);
    break;
  }
  expect(input.destroyed).toBe(true);
  expect(() => source[Symbol.asyncIterator]()).toThrow(/call readRows again/);
});

test("an error names the file, line, column and cause", async () => {
  const file = write("rows.csv", "x,class\n1,a\nten,a\n");
  await expectRefusal(readAll(file), `${file}, line 3, column "x": "ten" is not a number`, { file });
});

test.each([
  ["a missing file", () => join(folder, "absent.csv"), /no such file/],
  ["an unknown extension", () => write("rows.dat", text), /--format/],
  ["standard input with no format", () => "-", /^standard input: .*--format/],
  ["truncated gzip", () => write("cut.csv.gz", gzipSync(text).subarray(0, 20)), /damaged/],
  ["text named .gz", () => write("plain.csv.gz", text), /not gzip/],
  ["gzip not named .gz", () => write("zipped.csv", gzipSync(text)), /it is gzipped/],
  ["Latin-1", () => write("latin.csv", Buffer.from("x,class\né,a\n", "latin1")), /not UTF-8.*--encoding/],
  ["UTF-16", () => write("bom.csv", Buffer.from(`\ufeff${text}`, "utf16le")), /--encoding/],
  ["UTF-16 with no BOM", () => write("le.csv", Buffer.from("x,class\n1,a\n", "utf16le")), /--encoding/],
  ["UTF-16 with no BOM or Latin letter", () => write("ru.csv", Buffer.from("да\nнет\n", "utf16le")), /--encoding/],
  ["big-endian UTF-16", () => write("be.csv", Buffer.from("x,class\n1,a\n", "utf16le").swap16()), /--encoding/],
])("refuses %s", (_, path, cause) => expectRefusal(readAll(path()), cause));

test.each([
  ["utf-16le", Buffer.from(text, "utf16le")],
  ["UTF-16", Buffer.from(`\ufeff${text}`, "utf16le")],
  ["utf-16be", Buffer.from(`\ufeff${text}`, "utf16le").swap16()],
])("reads %s, even a byte at a time", async (encoding, bytes) => {
  pipeIn(Readable.from([...bytes].map((byte) => Buffer.of(byte))));
  expect(await readAll("-", { format: "csv", encoding })).toMatchObject(expected);
});

test.each(["latin1", "windows-1252"])("reads %s as browsers do, with the euro sign", async (encoding) => {
  const path = write("latin.csv.gz", gzipSync(Buffer.from("x,class\nwin \xa35 or \x805,a\n", "latin1")));
  expect((await readAll(path, { encoding })).rows).toEqual([{ x: "win £5 or €5" }]);
});

test("refuses an unknown encoding, and the wrong order of bytes", async () => {
  const path = write("be.csv", Buffer.from("\ufeffx,class\n1,a\n", "utf16le").swap16());
  await expectRefusal(readAll(path, { encoding: "klingon" }), /unknown encoding "klingon"; give --encoding/);
  await expectRefusal(readAll(path, { encoding: "utf-16" }), /not UTF-16 text.*utf-16be/);
});

test("takes neither a NUL in a row for UTF-16, nor a column's name for Parquet", async () => {
  expect((await readAll(write("nul.csv", "PAR1,class\na\0b,a\n"))).rows).toEqual([{ PAR1: "a\0b" }]);
});

test("a misspelt option is refused", async () => {
  await expect(readRows("orders.csv", { lable: "zip" })).rejects.toThrow('unknown option "lable" for readRows');
});
