import type { IdQueue } from "../../events/ledger/id-queue.js";
import { MemoryQueue } from "../../events/ledger/memory-queue.js";

// Pages let a checkpoint write only what has changed.
// The queue is a run of bytes that only grows at its end, stored in pages. An entry is its id's length as u16, its
// record's length as i32, the id in UTF-16, and the record. One with a length of -1 removes its id.
const PAGE_BYTES = 2 ** 14;
const HEADER_BYTES = 6;
const REMOVAL = -1;
/** One old id can hold back any number of dead entries. The live ones are then written anew. */
const MOST_GROWTH = 3;
const SLACK_BYTES = 2 ** 20;

/** The first byte that counts, and one past the last. */
export type Range = readonly [start: number, end: number];
/** `null` deletes the page. */
export type PageChange = readonly [page: number, bytes: Buffer | null];

const place = Buffer.alloc(10);

/** Too many records to hold in memory, or to store whole at each checkpoint. Only their ids and places are held. */
export class PagedQueue implements IdQueue {
  private readonly places = new MemoryQueue();
  private readonly unsaved = new Map<number, Buffer>();
  private cached: { page: number; bytes: Buffer } | undefined;
  private liveBytes = 0;
  private end: number;

  constructor(
    private readonly readPage: (page: number) => Buffer,
    private stored: Range = [0, 0],
  ) {
    this.end = stored[1];
    for (let at = stored[0]; at < this.end; ) {
      const header = this.read(at, HEADER_BYTES);
      const length = header.readInt32LE(2);
      const id = this.read(at + HEADER_BYTES, 2 * header.readUInt16LE()).toString("utf16le");
      if (length === REMOVAL) this.forget(id);
      else this.note(id, at, length);
      at += headLength(id) + Math.max(0, length);
    }
  }

  get size(): number {
    return this.places.size;
  }

  get bytes(): number {
    return this.places.bytes + this.unsaved.size * PAGE_BYTES;
  }

  get range(): Range {
    const id = this.oldestId();
    return [id === undefined ? this.end : placeIn(this.places.get(id) as Uint8Array)[0], this.end];
  }

  get(id: string): Uint8Array | undefined {
    const found = this.places.get(id);
    return found && this.recordAt(id, found);
  }

  add(id: string, record: Uint8Array): void {
    this.note(id, this.end, record.length);
    this.append(id, record);
  }

  take(id: string): Uint8Array | undefined {
    const record = this.get(id);
    if (record === undefined) return undefined;
    // The range will start after the oldest.
    if (id !== this.oldestId()) this.append(id);
    this.forget(id);
    return record;
  }

  clear(): void {
    this.places.clear();
    this.liveBytes = 0;
  }

  oldestId(): string | undefined {
    return this.places.oldestId();
  }

  *entries(): Generator<[string, Uint8Array]> {
    for (const [id, found] of this.places.entries()) yield [id, this.recordAt(id, found)];
  }

  /** What brings the stored pages up to `range`. */
  changes(): PageChange[] {
    if (this.end - this.range[0] > MOST_GROWTH * this.liveBytes + SLACK_BYTES) {
      const live = this.entries();
      // The generator has its own list of the places once it has started.
      let next = live.next();
      this.clear();
      for (; !next.done; next = live.next()) this.add(...next.value);
    }
    const first = Math.floor(this.range[0] / PAGE_BYTES);
    const written = [...this.unsaved].flatMap(([page, bytes]): PageChange[] =>
      page < first ? [] : [[page, bytes.subarray(0, this.end - page * PAGE_BYTES)]],
    );
    return [...this.deletions().filter(([page]) => page < first), ...written];
  }

  /** What removes all that it has stored. */
  deletions(): PageChange[] {
    const first = Math.floor(this.stored[0] / PAGE_BYTES);
    return Array.from({ length: Math.ceil(this.stored[1] / PAGE_BYTES) - first }, (_, at) => [first + at, null]);
  }

  /** To be called once `readPage` gives the last `changes`. */
  markSaved(): void {
    this.stored = this.range;
    this.unsaved.clear();
    this.cached = undefined;
  }

  private note(id: string, at: number, length: number): void {
    place.writeUIntLE(at, 0, 6);
    place.writeUInt32LE(length, 6);
    this.places.add(id, place);
    this.liveBytes += headLength(id) + length;
  }

  private forget(id: string): void {
    const found = this.places.take(id);
    if (found !== undefined) this.liveBytes -= headLength(id) + placeIn(found)[1];
  }

  private recordAt(id: string, found: Uint8Array): Uint8Array {
    const [at, length] = placeIn(found);
    const { buffer, byteOffset } = this.read(at + headLength(id), length);
    // Not a Buffer, whose `slice` does not copy.
    return new Uint8Array(buffer, byteOffset, length);
  }

  private append(id: string, record?: Uint8Array): void {
    const entry = Buffer.allocUnsafe(headLength(id) + (record?.length ?? 0));
    entry.writeUInt16LE(id.length);
    entry.writeInt32LE(record?.length ?? REMOVAL, 2);
    entry.write(id, HEADER_BYTES, "utf16le");
    if (record !== undefined) entry.set(record, headLength(id));
    for (let done = 0; done < entry.length; ) {
      const [page, offset] = [Math.floor(this.end / PAGE_BYTES), this.end % PAGE_BYTES];
      let bytes = this.unsaved.get(page);
      if (bytes === undefined) {
        bytes = Buffer.alloc(PAGE_BYTES);
        if (offset > 0) this.pageAt(page).copy(bytes);
        this.unsaved.set(page, bytes);
      }
      const copied = entry.copy(bytes, offset, done);
      done += copied;
      this.end += copied;
    }
  }

  private read(at: number, length: number): Buffer {
    const bytes = Buffer.allocUnsafe(length);
    for (let done = 0; done < length; ) {
      const copied = this.pageAt(Math.floor((at + done) / PAGE_BYTES)).copy(bytes, done, (at + done) % PAGE_BYTES);
      if (copied === 0) throw new Error("a page of its ids is cut short");
      done += copied;
    }
    return bytes;
  }

  private pageAt(page: number): Buffer {
    const unsaved = this.unsaved.get(page);
    if (unsaved !== undefined) return unsaved;
    if (this.cached?.page !== page) this.cached = { page, bytes: this.readPage(page) };
    return this.cached.bytes;
  }
}

function headLength(id: string): number {
  return HEADER_BYTES + 2 * id.length;
}

function placeIn(bytes: Uint8Array): [at: number, length: number] {
  place.set(bytes);
  return [place.readUIntLE(0, 6), place.readUInt32LE(6)];
}
