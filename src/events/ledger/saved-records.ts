import type { State } from "../../storage/container.js";
import { COUNT, type Saved } from "../../storage/saved.js";

export type Entry = [id: string, record: Uint8Array];

/** Ids and records each go end to end, since a list of millions would be slow to write and to check. */
export function saveEntries(entries: () => Iterable<Entry>): State {
  const ids: string[] = [];
  const lengths: number[] = [];
  for (const [id, record] of entries()) {
    ids.push(id);
    lengths.push(record.length);
  }
  const records = new Uint8Array(lengths.reduce((total, length) => total + length, 0));
  let at = 0;
  for (const [, record] of entries()) {
    records.set(record, at);
    at += record.length;
  }
  const idLengths = Uint16Array.from(ids, (id) => id.length);
  return { ids: ids.join(""), idLengths, records, lengths: Int32Array.from(lengths) };
}

export function* restoreEntries(
  saved: Saved,
  most: number,
  isValid: (record: Uint8Array) => boolean,
): Generator<Entry> {
  const ids = saved.at("ids").text();
  const idLengths = saved.at("idLengths").array(Uint16Array, [0, most], COUNT);
  const lengths = saved.at("lengths").array(Int32Array, idLengths.length, COUNT);
  const records = saved.at("records").array(Uint8Array, COUNT);
  for (let index = 0, idEnd = 0, end = 0; index < lengths.length; index++) {
    idEnd += idLengths[index];
    end += lengths[index];
    const record = records.subarray(end - lengths[index], end);
    saved.check(idEnd <= ids.length && end <= records.length && isValid(record), "holds a damaged event");
    yield [ids.slice(idEnd - idLengths[index], idEnd), record];
  }
}
