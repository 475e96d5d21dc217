import type { Label } from "../features/row.js";

export interface DelayedLabel {
  /** In Unix milliseconds, or as a count of scored events. */
  readonly due: number;
  /** Orders labels that are due together. */
  readonly serial: number;
  readonly id: string;
  readonly label: Label;
  readonly weight: number;
}

/** Labels by when they are due. Most come in that order and form a queue; the others go in a binary heap. */
export class DelayedLabels {
  private queue: DelayedLabel[] = [];
  private head = 0;
  private readonly heap: DelayedLabel[] = [];

  add(label: DelayedLabel): void {
    const { queue, heap } = this;
    if (this.head === queue.length || comesBefore(queue[queue.length - 1], label)) {
      queue.push(label);
      return;
    }
    let at = heap.length;
    for (; at > 0 && comesBefore(label, heap[(at - 1) >> 1]); at = (at - 1) >> 1) heap[at] = heap[(at - 1) >> 1];
    heap[at] = label;
  }

  takeDue(now: number): DelayedLabel | undefined {
    const { queue, heap, head } = this;
    if (heap.length > 0 && (head === queue.length || comesBefore(heap[0], queue[head]))) {
      return heap[0].due <= now ? this.takeFromHeap() : undefined;
    }
    if (head === queue.length || queue[head].due > now) return undefined;
    if (2 * ++this.head > queue.length) {
      this.queue = queue.slice(this.head);
      this.head = 0;
    }
    return queue[head];
  }

  private takeFromHeap(): DelayedLabel {
    const { heap } = this;
    const first = heap[0];
    const last = heap.pop() as DelayedLabel;
    if (heap.length === 0) return first;
    let at = 0;
    for (let child = 1; child < heap.length; at = child, child = 2 * at + 1) {
      if (child + 1 < heap.length && comesBefore(heap[child + 1], heap[child])) child++;
      if (!comesBefore(heap[child], last)) break;
      heap[at] = heap[child];
    }
    heap[at] = last;
    return first;
  }
}

function comesBefore(one: DelayedLabel, other: DelayedLabel): boolean {
  return one.due < other.due || (one.due === other.due && one.serial < other.serial);
}
