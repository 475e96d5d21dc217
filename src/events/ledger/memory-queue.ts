import { scramble } from "../../math/scramble.js";
import type { IdQueue } from "./id-queue.js";

// An entry is the record's length as u32, whose top bit marks it as removed; the id's length as u16, whose top bit
// says that it takes two bytes a character; the id; and the record. Its place is its page's number times PAGE_BYTES,
// plus its offset. An entry longer than a page has one to itself.
const PAGE_BYTES = 2 ** 16;
const HEADER_BYTES = 6;
const REMOVED = 2 ** 31;
const WIDE = 2 ** 15;
const LEAST_SLOTS = 64;
const MOST_LOAD = 0.7;
/** Removed entries behind a live one may take this share of the live ones' bytes before the pages are rewritten. */
const MOST_WASTE = 0.2;
/** No id has this hash. */
const EMPTY = 0;

interface Page {
  /** Asking an array for its buffer, as `subarray` does, is a call out of compiled code. */
  readonly buffer: ArrayBuffer;
  readonly bytes: Uint8Array;
  readonly dataView: DataView;
  used: number;
}

/** Ids come from outside, so nobody may know which ones collide. No result depends on it. */
const HASH_SEED = Math.floor(Math.random() * 2 ** 32);

/** Packs entries into pages, since an object and a string for each would cost several times the record. */
export class MemoryQueue implements IdQueue {
  size = 0;
  private pages: Page[] = [];
  private firstPage = 0;
  /** The offset, in the first page, before which all entries are removed. */
  private head = 0;
  private liveBytes = 0;
  private wastedBytes = 0;
  /** A hash table with linear probing. A search reads only the hashes until one matches. */
  private places = new Float64Array(LEAST_SLOTS);
  private hashes = new Int32Array(LEAST_SLOTS);

  get bytes(): number {
    return this.pages.reduce(
      (total, page) => total + page.bytes.length,
      this.places.byteLength + this.hashes.byteLength,
    );
  }

  get(id: string): Uint8Array | undefined {
    if (this.size === 0) return undefined;
    const slot = this.slotOf(id);
    return slot < 0 ? undefined : recordAt(this.pageOf(this.places[slot]), offsetOf(this.places[slot]));
  }

  add(id: string, record: Uint8Array): void {
    if (this.wastedBytes > MOST_WASTE * this.liveBytes + PAGE_BYTES) this.compact();
    if (this.size >= MOST_LOAD * this.places.length) this.rehash(2 * this.places.length);
    let codes = 0;
    for (let index = 0; index < id.length; index++) codes |= id.charCodeAt(index);
    const isWide = codes > 0xff;
    const idBytes = isWide ? 2 * id.length : id.length;
    const length = HEADER_BYTES + idBytes + record.length;
    const page = this.pageWithRoom(length);
    const { bytes, dataView, used: at } = page;
    dataView.setUint32(at, record.length);
    dataView.setUint16(at + 4, isWide ? WIDE + id.length : id.length);
    for (let index = 0; index < id.length; index++) {
      if (isWide) dataView.setUint16(at + HEADER_BYTES + 2 * index, id.charCodeAt(index));
      else bytes[at + HEADER_BYTES + index] = id.charCodeAt(index);
    }
    bytes.set(record, at + HEADER_BYTES + idBytes);
    page.used += length;
    this.liveBytes += length;
    this.size++;
    this.index(hashOf(id), (this.firstPage + this.pages.length - 1) * PAGE_BYTES + at);
  }

  take(id: string): Uint8Array | undefined {
    const slot = this.slotOf(id);
    if (slot < 0) return undefined;
    const place = this.places[slot];
    const page = this.pageOf(place);
    const at = offsetOf(place);
    const record = recordAt(page, at);
    const length = lengthAt(page, at);
    page.dataView.setUint32(at, REMOVED + record.length);
    this.liveBytes -= length;
    this.wastedBytes += length;
    this.size--;
    this.vacate(slot);
    this.passRemoved();
    return record;
  }

  clear(): void {
    this.pages = [];
    this.size = this.firstPage = this.head = this.liveBytes = this.wastedBytes = 0;
    this.hashes.fill(EMPTY);
  }

  oldestId(): string | undefined {
    return this.size === 0 ? undefined : idAt(this.pages[0], this.head);
  }

  entries(): Iterable<[string, Uint8Array]> {
    return entriesOf([...this.pages]);
  }

  private pageOf(place: number): Page {
    return this.pages[Math.floor(place / PAGE_BYTES) - this.firstPage];
  }

  private pageWithRoom(length: number): Page {
    const last = this.pages[this.pages.length - 1] as Page | undefined;
    if (last !== undefined && last.used + length <= PAGE_BYTES) return last;
    const bytes = new Uint8Array(Math.max(PAGE_BYTES, length));
    this.pages.push({ buffer: bytes.buffer, bytes, dataView: new DataView(bytes.buffer), used: 0 });
    this.passRemoved();
    return this.pages[this.pages.length - 1];
  }

  /** Brings the head to the oldest live entry, and lets go of the pages before it. */
  private passRemoved(): void {
    for (let page = this.pages[0]; ; page = this.pages[0]) {
      while (this.head < page.used && page.dataView.getUint32(this.head) >= REMOVED) {
        const length = lengthAt(page, this.head);
        this.head += length;
        this.wastedBytes -= length;
      }
      if (this.head < page.used || this.pages.length === 1) return;
      this.pages.shift();
      this.firstPage++;
      this.head = 0;
    }
  }

  private compact(): void {
    const entries = entriesOf(this.pages);
    this.clear();
    for (const [id, record] of entries) this.add(id, record);
  }

  /** The id's slot, or -1. */
  private slotOf(id: string): number {
    const { places, hashes } = this;
    const hash = hashOf(id);
    const mask = hashes.length - 1;
    for (let slot = hash & mask; hashes[slot] !== EMPTY; slot = (slot + 1) & mask) {
      if (hashes[slot] === hash && hasId(this.pageOf(places[slot]), offsetOf(places[slot]), id)) return slot;
    }
    return -1;
  }

  private index(hash: number, place: number): void {
    const mask = this.places.length - 1;
    let slot = hash & mask;
    while (this.hashes[slot] !== EMPTY) slot = (slot + 1) & mask;
    this.places[slot] = place;
    this.hashes[slot] = hash;
  }

  /** Later entries of the run move back, so that no search stops short at the gap. */
  private vacate(slot: number): void {
    const { places, hashes } = this;
    const mask = places.length - 1;
    let gap = slot;
    for (let next = (gap + 1) & mask; hashes[next] !== EMPTY; next = (next + 1) & mask) {
      if (((next - hashes[next]) & mask) < ((next - gap) & mask)) continue;
      places[gap] = places[next];
      hashes[gap] = hashes[next];
      gap = next;
    }
    hashes[gap] = EMPTY;
  }

  private rehash(slots: number): void {
    const { places, hashes } = this;
    this.places = new Float64Array(slots);
    this.hashes = new Int32Array(slots);
    for (let slot = 0; slot < places.length; slot++) if (hashes[slot] !== EMPTY) this.index(hashes[slot], places[slot]);
  }
}

/** It empties `pages` as it goes, so that a rewrite never holds two copies. */
function* entriesOf(pages: Page[]): Generator<[string, Uint8Array]> {
  for (let page = pages.shift(); page !== undefined; page = pages.shift()) {
    for (let at = 0; at < page.used; at += lengthAt(page, at)) {
      if (page.dataView.getUint32(at) < REMOVED) yield [idAt(page, at), recordAt(page, at)];
    }
  }
}

/** The remainder of a double takes many times as long as a mask. */
function offsetOf(place: number): number {
  return place & (PAGE_BYTES - 1);
}

function hashOf(id: string): number {
  let hash = HASH_SEED | 0;
  for (let index = 0; index < id.length; index++) {
    hash = Math.imul(hash ^ id.charCodeAt(index), 0x9e3779b1);
    hash ^= hash >>> 15;
  }
  return scramble(hash) || 1;
}

function idLengthAt({ dataView }: Page, at: number): number {
  return dataView.getUint16(at + 4) & (WIDE - 1);
}

function idBytesAt({ dataView }: Page, at: number): number {
  const field = dataView.getUint16(at + 4);
  return field < WIDE ? field : 2 * (field - WIDE);
}

function idCodeAt({ bytes, dataView }: Page, at: number, index: number): number {
  const first = at + HEADER_BYTES;
  return dataView.getUint16(at + 4) < WIDE ? bytes[first + index] : dataView.getUint16(first + 2 * index);
}

function hasId(page: Page, at: number, id: string): boolean {
  if (idLengthAt(page, at) !== id.length) return false;
  for (let index = 0; index < id.length; index++) if (idCodeAt(page, at, index) !== id.charCodeAt(index)) return false;
  return true;
}

function idAt(page: Page, at: number): string {
  const codes = new Array<number>(idLengthAt(page, at));
  for (let index = 0; index < codes.length; index++) codes[index] = idCodeAt(page, at, index);
  return String.fromCharCode(...codes);
}

function lengthAt(page: Page, at: number): number {
  return HEADER_BYTES + idBytesAt(page, at) + (page.dataView.getInt32(at) & 0x7fffffff);
}

function recordAt(page: Page, at: number): Uint8Array {
  return new Uint8Array(page.buffer, at + HEADER_BYTES + idBytesAt(page, at), page.dataView.getInt32(at) & 0x7fffffff);
}
