import { readdirSync, realpathSync, type Stats, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { FileError } from "../../streams/file-error.js";
import { fileFailure } from "../files/file-failure.js";

export interface MailFile {
  path: string;
  size: number;
  /** Whether it was found in a folder, rather than named by the user. */
  isFound: boolean;
}

const byName = new Intl.Collator("en", { numeric: true }).compare;

/** The file itself, or the files under a folder by name, without dotfiles and a Maildir's unfinished deliveries. */
export function* mailFiles(path: string, skip: (error: FileError) => void): Generator<MailFile> {
  const seenFolders = new Set<string>();
  function* visit(path: string, isFound: boolean): Generator<MailFile> {
    let stats: Stats;
    let names: string[];
    try {
      stats = statSync(path);
      names = stats.isDirectory() ? readdirSync(path) : [];
    } catch (error) {
      if (!isFound) throw fileFailure(error, path, "read");
      return skip(fileFailure(error, path, "read"));
    }
    if (!stats.isDirectory()) {
      if (stats.isFile() || !isFound) yield { path, size: stats.size, isFound };
      return;
    }
    // A symbolic link can lead back up.
    const identity = realpathSync(path);
    if (seenFolders.has(identity)) return;
    seenFolders.add(identity);
    const isMaildir = names.includes("cur") && names.includes("new");
    for (const name of names.sort(byName)) {
      if (!name.startsWith(".") && !(isMaildir && name === "tmp")) yield* visit(join(path, name), true);
    }
  }
  if (path === "-") yield { path, size: 0, isFound: false };
  else yield* visit(path, false);
}

export function isInMaildir(path: string): boolean {
  return ["cur", "new"].includes(basename(dirname(path)));
}
