import * as fs from "node:fs";
import { basename, dirname, isAbsolute, join } from "node:path";
import { FileError } from "../../streams/read-rows.js";
import { fileFailure } from "./file-failure.js";

/** Bytes, or text in pieces. */
type Content = Uint8Array | Generator<string>;

/** A file that is replaced whole or not at all. Making one checks that it can be, before any long work. */
export class AtomicFile {
  /** The path with its symbolic links followed. */
  readonly target: string;
  readonly #before: fs.Stats | undefined;
  readonly #temporary: string;

  constructor(readonly path: string) {
    try {
      this.#before = fs.statSync(path, { throwIfNoEntry: false });
      if (this.#before?.isFile() === false) throw new FileError("cannot be written: it is not a regular file", path);
      this.target = followLinks(path);
      // A rename needs only the folder's permission, but a read-only file is meant to stay.
      if (this.#before) fs.accessSync(this.target, fs.constants.W_OK);
      fs.accessSync(dirname(this.target), fs.constants.W_OK);
    } catch (error) {
      throw fileFailure(error, path, "written");
    }
    this.#temporary = join(dirname(this.target), `.skewstream-${crypto.randomUUID()}.tmp`);
  }

  get existed(): boolean {
    return this.#before !== undefined;
  }

  /** No file is replaced until all are on the disk. They are then replaced in order. */
  static replace(contents: ReadonlyMap<AtomicFile, Content>): void {
    const forEach = (step: (file: AtomicFile, content: Content) => void): void => {
      for (const [file, content] of contents) {
        try {
          step(file, content);
        } catch (error) {
          throw fileFailure(error, file.path, "written");
        }
      }
    };
    try {
      forEach((file, content) => file.#stage(content));
      forEach((file) => file.#checkUnchanged());
      forEach((file) => fs.renameSync(file.#temporary, file.target));
    } finally {
      forEach((file) => fs.rmSync(file.#temporary, { force: true }));
    }
  }

  #stage(content: Content): void {
    const before = this.#before;
    const descriptor = fs.openSync(this.#temporary, "wx", before?.mode);
    try {
      // Otherwise a run as root would take a private model away from its owner.
      if (before && process.getuid?.() === 0) fs.fchownSync(descriptor, before.uid, before.gid);
      if (before) fs.fchmodSync(descriptor, before.mode);
      for (const piece of content instanceof Uint8Array ? [content] : content) fs.writeFileSync(descriptor, piece);
      fs.fsyncSync(descriptor);
    } finally {
      fs.closeSync(descriptor);
    }
  }

  /** Of two runs on one model, the later would silently undo the earlier. */
  #checkUnchanged(): void {
    const now = fs.statSync(this.target, { throwIfNoEntry: false });
    if (now?.ino === this.#before?.ino && now?.mtimeMs === this.#before?.mtimeMs) return;
    throw new FileError("it changed during this run, so nothing was saved; run the command again", this.path);
  }
}

/** Unlike `realpath`, this follows a link to a file that does not exist yet. */
function followLinks(path: string): string {
  const folder = fs.realpathSync.native(dirname(path));
  const place = join(folder, basename(path));
  if (!fs.lstatSync(place, { throwIfNoEntry: false })?.isSymbolicLink()) return place;
  const link = fs.readlinkSync(place);
  return followLinks(isAbsolute(link) ? link : `${folder}/${link}`);
}
