import { type Ints, scratch } from "../../wasm/heap.js";

const MOST_TEXTS = 4_096;
const MOST_CHARACTERS = 4_000_000;

/**
 * A text is usually predicted, then observed, then learned. This keeps its keys from the first of those for the others.
 * It is only a cache, and one serves all models, so that a model holds no more for having predicted.
 */
class RecentTexts {
  private texts: string[] = [];
  /** Beside each text, all else that its keys depend on. */
  private readings: number[] = [];
  /** Where each text's keys start, and where the last one's end. */
  private offsets = [0];
  private characters = 0;
  private readonly keys: Ints = scratch.block(Int32Array);
  /** Texts come back in the order that they were kept, so this is the likeliest. */
  private next = 0;
  private maySearch = false;

  /** A search passes over every text, so a batch gets only one that fails. */
  startBatch(): void {
    this.maySearch = true;
  }

  keep(text: string, reading: number, keys: Ints, from: number, to: number): void {
    if (this.texts.length === MOST_TEXTS || this.characters + text.length > MOST_CHARACTERS || this.isFreed)
      this.clear();
    const start = this.offsets[this.texts.length];
    this.keys.copy(start, keys, from, to - from);
    this.texts.push(text);
    this.readings.push(reading);
    this.offsets.push(start + to - from);
    this.characters += text.length;
  }

  /** Writes the text's keys at `index`, and returns their number, or -1 if it is not kept. */
  recall(text: string, reading: number, keys: Ints, index: number): number {
    const { texts, offsets } = this;
    let place = this.next;
    if (place >= texts.length || texts[place] !== text) {
      place = this.maySearch ? texts.lastIndexOf(text) : -1;
      this.maySearch = place >= 0;
    }
    if (place < 0 || this.readings[place] !== reading || this.isFreed) return -1;
    this.next = place + 1;
    const count = offsets[place + 1] - offsets[place];
    keys.copy(index, this.keys, offsets[place], count);
    return count;
  }

  /** Working space is freed when memory runs out. */
  private get isFreed(): boolean {
    return this.keys.capacity < this.offsets[this.texts.length];
  }

  private clear(): void {
    this.texts = [];
    this.readings = [];
    this.offsets = [0];
    this.characters = 0;
  }
}

export const recentTexts = new RecentTexts();
