import { expect, test } from "vitest";
import { Random } from "../../../src/math/random.js";
import { PagedQueue, type Range } from "../../../src/server/engine/paged-queue.js";
import { shortOrSoak } from "../../soak.js";

const PAGE_BYTES = 2 ** 14;
const ODD_IDS = ["", "\0", "\0".repeat(256), "😀".repeat(256), "\ud800", "\ud801", "__proto__", "é", "ÿ\u0100"];

/** Stands for the store, which takes a checkpoint whole or not at all. */
class Disk {
  readonly pages = new Map<number, Buffer>();
  range: Range = [0, 0];

  open() {
    return new PagedQueue((page) => this.pages.get(page), this.range);
  }

  checkpoint(queue: PagedQueue) {
    for (const [page, bytes] of queue.changes()) {
      if (bytes === null) this.pages.delete(page);
      else this.pages.set(page, Buffer.from(bytes));
    }
    this.range = queue.range;
    queue.markSaved();
  }
}

/** As text, which is far quicker to compare. */
const textOf = (record?: Uint8Array) => record && Buffer.from(record).toString("latin1");
const contentsOf = (queue: PagedQueue) => [...queue.entries()].map(([id, record]) => [id, textOf(record)]);

function recordOf(random: Random, length: number) {
  const pattern = Array.from({ length: 7 }, () => Math.floor(256 * random.fraction()));
  return Buffer.alloc(length, Buffer.from(pattern));
}

test.for(Array.from({ length: shortOrSoak(4, 200) }, (_, at) => at + 1))("it acts as a Map does, seed %i", (seed) => {
  const random = new Random(seed);
  const below = (count: number) => Math.floor(count * random.fraction());
  const ids = [...ODD_IDS, ...Array.from({ length: 60 }, (_, at) => `id${at}`)];
  // With an even seed the first id is never taken, and only compaction lets go of the pages behind it.
  const isPinned = seed % 2 === 0;
  const disk = new Disk();
  let queue = disk.open();
  let [expected, stored] = [new Map<string, string>(), new Map<string, string>()];
  const add = (id: string) => {
    const record = recordOf(random, [0, below(40), below(400), below(3 * PAGE_BYTES)][below(4)]);
    queue.add(id, record);
    expected.set(id, textOf(record));
    record.fill(0);
  };

  for (let step = 0; step < 3000; step++) {
    if (isPinned && expected.size === 0) add("pinned");
    const draw = random.fraction();
    const id = draw < 0.1 && !isPinned ? (queue.oldestId() ?? "") : ids[below(ids.length)];
    expect(textOf(queue.get(id))).toBe(expected.get(id));
    if (draw < 0.96) {
      expect(textOf(queue.take(id))).toBe(expected.get(id));
      expected.delete(id);
      if (draw > 0.4) add(id);
    } else if (draw < 0.98) {
      disk.checkpoint(queue);
      stored = new Map(expected);
      expect(contentsOf(disk.open())).toEqual([...expected]);
      const [start, end] = disk.range;
      expect([...disk.pages.keys()].filter((page) => (page + 1) * PAGE_BYTES <= start)).toEqual([]);
      expect(end - start).toBeLessThan(3 * [...expected].flat().join("").length + 1.02 * 2 ** 20);
    } else if (draw < 0.995) {
      // A checkpoint that fails.
      queue.changes();
    } else if (draw < 0.999) {
      [queue, expected] = [disk.open(), new Map(stored)];
    } else {
      queue.clear();
      expected.clear();
    }
    expect([queue.size, queue.oldestId()]).toEqual([expected.size, expected.keys().next().value]);
  }
  expect(contentsOf(queue)).toEqual([...expected]);
});

test("a compaction whose checkpoint fails loses nothing, on disk or in memory", () => {
  const [disk, random] = [new Disk(), new Random(1)];
  const queue = disk.open();
  for (let id = 0; id < 200; id++) queue.add(String(id), recordOf(random, 10_000));
  disk.checkpoint(queue);
  const all = contentsOf(queue);
  for (let id = 1; id < 199; id++) queue.take(String(id));

  queue.changes();
  expect(queue.range[0]).toBeGreaterThan(disk.range[1]);
  expect(contentsOf(disk.open())).toEqual(all);
  disk.checkpoint(queue);
  for (const each of [queue, disk.open()]) expect(contentsOf(each)).toEqual([all[0], all[199]]);
  expect(disk.pages.size).toBeLessThanOrEqual(3);
  expect(queue.deletions().map(([page]) => page)).toEqual([...disk.pages.keys()]);
});

test.for([-1, 0, 1])("it goes on from an end that is %i bytes past the edge of a page", (past) => {
  const disk = new Disk();
  const first = disk.open();
  first.add("a", new Uint8Array(PAGE_BYTES - 8 + past));
  first.take("a");
  disk.checkpoint(first);
  expect(disk.range).toEqual([PAGE_BYTES + past, PAGE_BYTES + past]);
  const second = disk.open();
  second.add("b", Buffer.from("record"));
  disk.checkpoint(second);
  expect(contentsOf(disk.open())).toEqual([["b", "record"]]);
});

test("a page that is cut short is refused", () => {
  const disk = new Disk();
  const queue = disk.open();
  for (const id of ["a", "b"]) queue.add(id, new Uint8Array(100));
  disk.checkpoint(queue);
  disk.pages.set(0, disk.pages.get(0).subarray(0, 110));
  expect(() => disk.open()).toThrow("a page of its ids is cut short");
});
