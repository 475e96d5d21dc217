import { SERVER_LIMITS } from "../limits.js";
import { ServiceError } from "../service.js";

/** Work that has been taken on and is not done yet. */
export class Backlog {
  rows = 0;
  private bytes = 0;

  /** It is full at `scale` times the usual limits. */
  constructor(
    private readonly activity: string,
    private readonly scale = 1,
  ) {}

  get isFull(): boolean {
    return Math.max(this.rows / SERVER_LIMITS.waitingRows, this.bytes / SERVER_LIMITS.waitingBytes) >= this.scale;
  }

  refuseIfFull(): void {
    if (this.isFull) throw new ServiceError("busy", `${this.activity} is ${this.rows} rows behind; try again shortly`);
  }

  async during<Result>(rows: number, bytes: number, work: Promise<Result>): Promise<Result> {
    this.rows += rows;
    this.bytes += bytes;
    try {
      return await work;
    } finally {
      this.rows -= rows;
      this.bytes -= bytes;
    }
  }
}

/** Writes that have not landed. Scored rows count apart, so that no prediction is refused for a burst of labels. */
export class WriteBacklogs {
  readonly scored: Backlog;
  readonly labels: Backlog;

  constructor(activity: string) {
    this.scored = new Backlog(activity);
    this.labels = new Backlog(activity);
  }

  of({ type }: { readonly type: string }): Backlog {
    return type === "remember" ? this.scored : this.labels;
  }
}
