import { randomUUID } from "node:crypto";
import { closeSync, openSync, readSync, unlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { fileFailure } from "./file-failure.js";

export interface Span {
  start: number;
  length: number;
}

/** Keeps items on disk while they wait, since a gzipped file or a pipe cannot be read out of order. */
export class Spool<Item> {
  #descriptor: number | undefined;
  #end = 0;

  constructor(private readonly folder = tmpdir()) {}

  add(item: Item): Span {
    const bytes = serialize(item);
    try {
      writeFileSync(this.#descriptor ?? this.#open(), bytes);
    } catch (error) {
      throw fileFailure(error, this.folder, "written");
    }
    this.#end += bytes.length;
    return { start: this.#end - bytes.length, length: bytes.length };
  }

  get({ start, length }: Span): Item {
    const bytes = Buffer.alloc(length);
    readSync(this.#descriptor as number, bytes, 0, length, start);
    return deserialize(bytes);
  }

  close(): void {
    if (this.#descriptor !== undefined) closeSync(this.#descriptor);
    this.#descriptor = undefined;
  }

  #open(): number {
    const path = join(this.folder, `.skewstream-${randomUUID()}`);
    this.#descriptor = openSync(path, "wx+", 0o600);
    // With no name, the items are left nowhere however the run ends.
    unlinkSync(path);
    return this.#descriptor;
  }
}
