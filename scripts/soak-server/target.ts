import { setTimeout as sleep } from "node:timers/promises";
import { type Launched, launchServer } from "../../bench/server/listener.js";

/** A request that is not served in this time shows a server that hangs, or a model that has stopped. */
const PATIENCE_MILLISECONDS = 120_000;

export interface Reply<Body> {
  readonly body: Body;
  /** Whether an earlier try got no reply, and so may have been applied. */
  readonly isRepeat: boolean;
}

/** A server that is killed and started again on one directory, and the retries of docs/server.md. */
export class Target {
  answered = 0;
  resent = 0;
  private server: Launched;
  /** Set from the moment of a kill until the next launch. */
  private restarting: Promise<void> | undefined;
  private isAbandoned = false;

  constructor(private readonly directory: string) {
    this.server = launchServer(directory);
  }

  /** Resolves to the address of a server that has not been killed. */
  private async listening(): Promise<string> {
    for (;;) {
      await this.restarting;
      const { server } = this;
      const isKilled = (): boolean => this.restarting !== undefined || server !== this.server;
      try {
        const { url } = await server.listening;
        if (!isKilled()) return url;
      } catch (error) {
        if (!isKilled()) throw error;
      }
    }
  }

  async killAndRestart(): Promise<void> {
    this.server.listening.catch(() => undefined);
    this.restarting = this.server.stop("SIGKILL").then((end) => {
      if (end !== "SIGKILL") throw new Error(`the server had ended by itself, with ${end}`);
      if (this.isAbandoned) throw new Error("the soak has been abandoned");
      this.server = launchServer(this.directory);
      this.restarting = undefined;
    });
    await this.restarting;
  }

  /** `path` follows /v1/models/. */
  async send<Body>(method: string, path: string, body?: object): Promise<Reply<Body>> {
    const sent = body && { headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
    const signal = AbortSignal.timeout(PATIENCE_MILLISECONDS);
    for (let isRepeat = false; ; this.resent++) {
      const url = await this.listening();
      const { server } = this;
      let reply: Response;
      let bytes: Buffer;
      try {
        reply = await fetch(`${url}/v1/models/${path}`, { method, signal, ...sent });
        bytes = Buffer.from(await reply.arrayBuffer());
      } catch (cause) {
        const isKilled = this.restarting !== undefined || server !== this.server;
        if (!isKilled || signal.aborted)
          throw new Error(`${method} ${path} got no reply from a live server`, { cause });
        isRepeat = true;
        continue;
      }
      if (reply.ok) {
        this.answered++;
        const isJson = reply.headers.get("content-type")?.includes("json");
        return { body: isJson ? JSON.parse(String(bytes)) : bytes, isRepeat };
      }
      const wait = reply.headers.get("retry-after");
      if (wait === null) throw new Error(`${method} ${path} got ${reply.status}: ${bytes}`);
      await sleep(1000 * Number(wait));
    }
  }

  async stop(): Promise<void> {
    const end = await this.server.stop();
    if (end !== 0) throw new Error(`on SIGTERM the server ended with ${end}`);
  }

  async abandon(): Promise<void> {
    this.isAbandoned = true;
    this.server.listening.catch(() => undefined);
    await this.server.stop("SIGKILL");
  }
}
