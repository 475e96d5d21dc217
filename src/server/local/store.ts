import { setTimeout } from "node:timers/promises";
import { type Database, type Key, open, type RootDatabase } from "lmdb";
import type { Command } from "../engine/commands.js";
import type { LoggedModel } from "../engine/logged-model.js";
import { type Manifest, QUEUES, type QueueName } from "../engine/manifest.js";
import { ServiceError } from "../service.js";
import type { Unread } from "./unread.js";

export interface Checkpoint {
  readonly manifest: Manifest;
  /** The last entry of the log that it covers. */
  readonly position: number;
}

const CAUSE_MILLISECONDS = 100;
/** A log entry is its time as f64 and its JSON. One with a `save` goes on with a null byte and that. */
const TIME_BYTES = 8;

/**
 * The server's database, which each thread opens for itself. A model's records are keyed by its `uid`. The main thread
 * writes names and logs, and the model's learning thread all else.
 */
export class Store {
  /** Why the last write failed, until one succeeds. */
  failure: string | undefined;
  readonly root: RootDatabase;
  /** A model that has been removed has an empty name, until its records are cleared. */
  readonly names: Database<string, number>;
  readonly checkpoints: Database<Checkpoint, number>;
  readonly saves: Database<Buffer, number>;
  /** By [uid, position]. */
  readonly log: Database<Buffer, Key>;
  /** By [uid, version]. */
  readonly versions: Database<Buffer, Key>;
  /** By [uid, queue, page]. */
  private readonly pages: Database<Buffer, Key>;

  constructor(path: string) {
    // Without overlapping, a commit resolves only once it is on disk.
    // Batching by event turn makes a promise that no caller can reach, whose rejection would end the process.
    this.root = open({ path, noSubdir: true, overlappingSync: false, eventTurnBatching: false, maxDbs: 16 });
    this.names = this.root.openDB("names", { encoding: "string" });
    this.checkpoints = this.root.openDB("checkpoints", { encoding: "json" });
    this.saves = this.root.openDB("saves", { encoding: "binary" });
    this.log = this.root.openDB("commands", { encoding: "binary" });
    this.versions = this.root.openDB("versions", { encoding: "binary" });
    this.pages = this.root.openDB("pages", { encoding: "binary" });
  }

  /** Lets this thread see what another has just written. */
  refresh(): void {
    this.root.resetReadTxn();
  }

  checkpoint(uid: number): Checkpoint | undefined {
    return this.checkpoints.get(uid);
  }

  save(uid: number): Uint8Array {
    return this.saves.get(uid) ?? new Uint8Array(0);
  }

  page(uid: number, queue: QueueName, page: number): Buffer {
    const bytes = this.pages.get([uid, queue, page]);
    if (bytes === undefined) throw new Error(`page ${page} of its ${queue} ids is missing`);
    return bytes;
  }

  /** The position of the model's last entry. */
  logEnd(uid: number): number {
    const [last] = this.log.getKeys({ start: [uid + 1], end: [uid], reverse: true, limit: 1 });
    return (last as number[] | undefined)?.[1] ?? this.checkpoint(uid)?.position ?? 0;
  }

  entry(uid: number, position: number): { command: Command | Unread; time: number; bytes: number } | undefined {
    if (!this.log.doesExist([uid, position])) this.refresh();
    const entry = this.log.get([uid, position]);
    if (entry === undefined) return undefined;
    const end = entry.indexOf(0, TIME_BYTES);
    const command = JSON.parse(entry.toString("utf8", TIME_BYTES, end < 0 ? undefined : end));
    if (end >= 0) command.save = entry.subarray(end + 1);
    return { command, time: entry.readDoubleLE(), bytes: entry.length };
  }

  /** Resolves once the write is on disk. Writes land in the order of the calls. */
  async written(write: Promise<unknown>): Promise<void> {
    try {
      await write;
      this.failure = undefined;
    } catch (error) {
      this.failure = `cannot write to the directory: ${(await causeOf(error as Error)).message}`;
      throw new ServiceError("storage", this.failure);
    }
  }

  /** Stores the model as of a position, and cuts its log there, all or nothing. */
  saveCheckpoint(uid: number, position: number, model: LoggedModel): void {
    const changes = QUEUES.map((queue) => [queue, model.queues[queue].changes()] as const);
    const [manifest, save] = [model.manifest(), model.machine.save(false)];
    const { list, unsaved } = model.versions;
    this.root.transactionSync(() => {
      this.checkpoints.putSync(uid, { manifest, position });
      this.saves.putSync(uid, asBuffer(save));
      for (const [queue, pages] of changes) {
        for (const [page, bytes] of pages) {
          if (bytes === null) this.pages.removeSync([uid, queue, page]);
          else this.pages.putSync([uid, queue, page], bytes);
        }
      }
      for (const [version, bytes] of unsaved) this.versions.putSync([uid, version], asBuffer(bytes));
      removeRange(this.versions, [uid], [uid, list.at(0)?.version ?? 0]);
      removeRange(this.log, [uid], [uid, position + 1]);
    });
  }

  clear(uid: number): void {
    this.root.transactionSync(() => {
      for (const table of [this.names, this.checkpoints, this.saves]) table.removeSync(uid);
      for (const table of [this.log, this.versions, this.pages]) removeRange(table, [uid], [uid + 1]);
    });
  }
}

export function toEntry(command: Command | Unread): Buffer {
  const { save, ...rest } = command as { save?: Uint8Array };
  const text = JSON.stringify(rest);
  const textEnd = TIME_BYTES + Buffer.byteLength(text);
  const entry = Buffer.alloc(save === undefined ? textEnd : textEnd + 1 + save.length);
  entry.writeDoubleLE(Date.now());
  entry.write(text, TIME_BYTES);
  if (save !== undefined) entry.set(save, textEnd + 1);
  return entry;
}

export function removeRange(table: Database<unknown, Key>, start: Key, end: Key): void {
  for (const key of [...table.getKeys({ start, end })]) table.removeSync(key);
}

function asBuffer({ buffer, byteOffset, length }: Uint8Array): Buffer {
  return Buffer.from(buffer, byteOffset, length);
}

/** A failed commit gives its cause as a second promise, which lmdb may leave pending until another fails. */
function causeOf(error: Error & { commitError?: Promise<never> }): Error | Promise<Error> {
  if (error.commitError === undefined) return error;
  const unknown = setTimeout(CAUSE_MILLISECONDS, new Error("the commit failed"), { ref: false });
  return Promise.race([error.commitError.catch((cause: Error) => cause), unknown]);
}
