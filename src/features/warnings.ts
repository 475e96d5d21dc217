import type { Saved } from "../storage/saved.js";

const MOST_WARNINGS = 10;

/** Signs of a fault in the input that is no ground to refuse it. The first few are kept, each once. */
export class Warnings {
  messages: string[] = [];

  add(message: string): void {
    if (this.messages.length < MOST_WARNINGS && !this.messages.includes(message)) this.messages.push(message);
  }

  restore(saved: Saved): void {
    this.messages = saved.list([0, MOST_WARNINGS]).map((item) => item.text());
  }
}
