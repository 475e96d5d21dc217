import type { State } from "../../storage/container.js";
import type { Saved } from "../../storage/saved.js";
import type { Arena, Bytes, Ints } from "../../wasm/heap.js";
import type { Pointer } from "../../wasm/kernels.js";
import { historyKernels } from "./kernels.js";

// The fields of `Table` in assembly/history/table.ts, and the layout that it gives.
const ENTITY_FIELDS = 0;
const CLASS_COUNT = 1;
const NUMBER_COUNT = 2;
const REFERENCE = 3;
const STRIDE = 4;
const PAGES = 5;
const BUCKETS = 6;
const BUCKET_MASK = 7;
const ENTITY_COUNT = 8;
const ROOM = 9;
const MOST_ENTITIES = 10;
const OLDEST = 12;
const PAIRS = 13;
const PAIR_MASK = 14;
const PAIR_COUNT = 15;
const PAIRS_FOR_GROWTH = 16;
const ENTITIES_FOR_GROWTH = 17;
const HEADER_LENGTH = 18;

const PAGE_ENTITIES = 256;
const LINKS = [8, 20] as const;
const NEWER = 12;
const COMMON_BYTES = 72;
const CLASS_BYTES = 48;
const NUMBER_BYTES = 40;
const BUCKET_PAIRS = 4;
const BUCKET_BYTES = 64;

const FIRST_PAIR_BUCKETS = 64;
/** The pairs may always have this many places. Beyond that, they have at most this many for each entity. */
const FREE_PAIRS = 16_384;
const PAIRS_PER_ENTITY = 8;
const PAIR_LOAD = 0.5;

export interface Layout {
  readonly classCount: number;
  readonly numberCount: number;
}

/** The memory behind the entities and their pairs. Entities lie in pages, so that growing never copies them. */
export class EntityTable {
  private readonly header: Ints;
  private pages: Bytes[] = [];
  private readonly pageAddresses: Ints;
  private readonly buckets: Ints;
  private readonly pairs: Bytes;

  constructor(
    private readonly arena: Arena,
    entityFields: number,
    mostEntities: number,
    public layout: Layout,
  ) {
    this.header = arena.block(Int32Array).fill(HEADER_LENGTH, 0);
    this.pageAddresses = arena.block(Int32Array);
    this.buckets = arena.block(Int32Array);
    this.pairs = arena.block(Uint8Array).fill(FIRST_PAIR_BUCKETS * BUCKET_BYTES, 0);
    this.header.view[ENTITY_FIELDS] = entityFields;
    this.header.view[MOST_ENTITIES] = mostEntities;
    this.describePairs(FIRST_PAIR_BUCKETS);
    this.reserve(entityFields);
  }

  get pointer(): Pointer {
    return this.header.pointer;
  }

  get size(): number {
    return this.header.view[ENTITY_COUNT];
  }

  get stride(): number {
    return strideOf(this.layout);
  }

  setReference(label: number): void {
    this.header.view[REFERENCE] = label;
  }

  /** To be called when the kernel has stopped for want of room. */
  grow(): void {
    const header = this.header.read(HEADER_LENGTH);
    this.reserve(Math.min(header[MOST_ENTITIES], this.size + header[ENTITY_FIELDS]));
    if (header[PAIR_COUNT] < header[PAIRS_FOR_GROWTH] || this.size < header[ENTITIES_FOR_GROWTH]) return;
    const bucketCount = header[PAIR_MASK] + 1;
    historyKernels().splitPairs(this.pairs.reserve(2 * bucketCount * BUCKET_BYTES).pointer, bucketCount);
    this.describePairs(2 * bucketCount);
  }

  /** Gives every entity empty blocks for more classes or numbers. */
  widen(layout: Layout): void {
    const [from, to] = [this.stride, strideOf(layout)];
    const [oldNumbers, newNumbers] = [this.layout, layout].map((each) => strideOf({ ...each, numberCount: 0 }));
    this.layout = layout;
    this.pages = this.pages.map((old) => {
      const page = this.newPage();
      const [source, target] = [old.view, page.view];
      for (let entity = 0; entity < PAGE_ENTITIES; entity++) {
        target.set(source.subarray(entity * from, entity * from + oldNumbers), entity * to);
        target.set(source.subarray(entity * from + oldNumbers, (entity + 1) * from), entity * to + newNumbers);
      }
      old.free();
      return page;
    });
    this.describePages();
  }

  /** The stream, and then the entities from the longest unseen on. Where they lie in memory is left out. */
  save(): State {
    const { stride, size } = this;
    const entities = new Uint8Array((size + 1) * stride);
    const written = new DataView(entities.buffer);
    for (let place = 0, entity = 0; place <= size; place++) {
      const at = place * stride;
      entities.set(this.recordOf(entity), at);
      entity = place === 0 ? this.header.view[OLDEST] : written.getInt32(at + NEWER, true);
      entities.fill(0, at + LINKS[0], at + LINKS[1]);
    }
    const header = this.header.view;
    return { entities, pairs: this.pairs.read((header[PAIR_MASK] + 1) * BUCKET_BYTES), pairCount: header[PAIR_COUNT] };
  }

  /** The layout must be the saved one. Links are made anew, and no other bytes can lead the kernel astray. */
  restore(saved: Saved): void {
    const { stride } = this;
    const entities = saved.at("entities").array(Uint8Array, [stride, (this.header.view[MOST_ENTITIES] + 1) * stride]);
    const size = entities.length / stride - 1;
    saved.check(Number.isInteger(size), "holds part of an entity");
    this.reserve(size);
    const pageBytes = PAGE_ENTITIES * stride;
    for (const [index, page] of this.pages.entries())
      page.assign(entities.subarray(index * pageBytes, (index + 1) * pageBytes));
    this.header.view[ENTITY_COUNT] = size;
    historyKernels().indexEntities(this.pointer, true);
    const pairs = saved.at("pairs").array(Uint8Array, [FIRST_PAIR_BUCKETS * BUCKET_BYTES, 2 ** 30]);
    const bucketCount = pairs.length / BUCKET_BYTES;
    saved.check((pairs.length & (pairs.length - 1)) === 0, "has pairs of a wrong length");
    this.pairs.assign(pairs);
    this.describePairs(bucketCount);
    this.header.view[PAIR_COUNT] = saved.at("pairCount").integer([0, bucketCount * BUCKET_PAIRS]);
  }

  private recordOf(entity: number): Uint8Array {
    const at = (entity % PAGE_ENTITIES) * this.stride;
    return this.pages[Math.floor(entity / PAGE_ENTITIES)].view.subarray(at, at + this.stride);
  }

  private newPage(): Bytes {
    return this.arena.block(Uint8Array).fill(PAGE_ENTITIES * this.stride, 0);
  }

  private reserve(entities: number): void {
    const pageCount = this.pages.length;
    while (this.pages.length * PAGE_ENTITIES <= entities) this.pages.push(this.newPage());
    this.describePages(pageCount);
    const bucketCount = 2 ** (32 - Math.clz32(this.header.view[ROOM]));
    if (bucketCount <= this.header.view[BUCKET_MASK] + 1) return;
    const { pointer } = this.buckets.reserve(bucketCount);
    this.header.view[BUCKETS] = pointer;
    this.header.view[BUCKET_MASK] = bucketCount - 1;
    historyKernels().indexEntities(this.pointer, false);
  }

  private describePages(first = 0): void {
    const { pages, layout } = this;
    const addresses = this.pageAddresses.reserve(pages.length).view;
    for (let index = first; index < pages.length; index++) addresses[index] = pages[index].pointer;
    const header = this.header.view;
    header[PAGES] = this.pageAddresses.pointer;
    header[ROOM] = pages.length * PAGE_ENTITIES - 1;
    header[CLASS_COUNT] = layout.classCount;
    header[NUMBER_COUNT] = layout.numberCount;
    header[STRIDE] = this.stride;
  }

  private describePairs(bucketCount: number): void {
    const header = this.header.view;
    const places = bucketCount * BUCKET_PAIRS;
    header[PAIRS] = this.pairs.pointer;
    header[PAIR_MASK] = bucketCount - 1;
    header[PAIRS_FOR_GROWTH] = PAIR_LOAD * places;
    header[ENTITIES_FOR_GROWTH] = 2 * places <= FREE_PAIRS ? 0 : (2 * places) / PAIRS_PER_ENTITY;
  }
}

function strideOf({ classCount, numberCount }: Layout): number {
  return COMMON_BYTES + classCount * CLASS_BYTES + numberCount * NUMBER_BYTES;
}
