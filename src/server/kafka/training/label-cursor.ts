import type { JobContext } from "../broker/keep-running.js";
import type { Reader, StoredMessage } from "../broker/reader.js";
import { nextBase, type Progress } from "../formats/snapshots.js";

/** A trainer's place in its partition of the labels topic. */
export class LabelCursor {
  constructor(
    public progress: Progress,
    private readonly partition: number,
    private readonly reader: Pick<Reader, "edge" | "fetch">,
    private readonly context: Pick<JobContext, "topics" | "log">,
  ) {}

  /** Moves past a message, and returns its position in the models' logs. */
  pass({ offset, time }: StoredMessage): number {
    const { base, newest } = this.progress;
    // One producer with a clock in the future must not make every later message look old.
    const latest = Math.max(newest, Math.min(time, Date.now()));
    this.progress = { ...this.progress, offset: offset + 1, last: { offset, time }, newest: latest };
    return base + offset + 1;
  }

  moveTo(offset: number): void {
    this.progress = { ...this.progress, offset };
  }

  /** Finds where to go on, if the topic is not as the checkpoint left it. Resolves to whether it was not. */
  async mend(): Promise<boolean> {
    const { partition, reader, progress } = this;
    const { labels } = this.context.topics;
    const from = progress.offset;
    const start = await reader.edge(labels, partition, "start");
    const committed = await reader.edge(labels, partition, "end");
    const { end } = await reader.fetch(labels, partition, committed, 0);
    const gaps = progress.gaps + 1;
    if (end < from || (await this.isLastReplaced(start))) {
      const { to, skipped } = await this.findUnlearned(start, committed);
      const fault = `${labels.name} is shorter than its checkpoint says, or has other messages: it was restored or recreated`;
      const effect = "labels that it lost before they were learned must be sent again";
      this.context.log("error", `${fault}, and ${effect}`, { partition, from, to, skipped });
      // Offsets start again, and positions may only grow.
      this.progress = { ...progress, offset: to, base: nextBase(progress), last: undefined, gaps };
    } else if (start > from) {
      const lost = { partition, from, to: start };
      this.context.log("error", `messages were deleted from ${labels.name} before they were learned`, lost);
      this.progress = { ...progress, offset: start, gaps };
    }
    return this.progress !== progress;
  }

  /** A topic that was recreated may have grown past the checkpoint before any trainer looked. */
  private async isLastReplaced(start: number): Promise<boolean> {
    const { last } = this.progress;
    if (last === undefined || last.offset < start) return false;
    for await (const { offset, time } of this.read(last.offset, last.offset + 1)) {
      return offset !== last.offset || time !== last.time;
    }
    return true;
  }

  /** A restored topic starts with messages that have been learned, and only their times tell them from the rest. */
  private async findUnlearned(start: number, end: number): Promise<{ to: number; skipped: number }> {
    let [to, skipped] = [start, 0];
    for await (const { offset, time } of this.read(start, end)) {
      if (time > this.progress.newest) break;
      to = offset + 1;
      skipped++;
    }
    return { to, skipped };
  }

  private async *read(from: number, to: number): AsyncGenerator<StoredMessage> {
    for (let at = from; at < to; ) {
      const { messages, next } = await this.reader.fetch(this.context.topics.labels, this.partition, at);
      yield* messages;
      at = next;
    }
  }
}
