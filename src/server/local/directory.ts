import {
  chmodSync,
  closeSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { open, type RootDatabase, type Transaction } from "lmdb";

const LAYOUT = { format: "skewstream-server", version: 2 } as const;
const LAYOUT_FILE = "layout.json";
const DATABASE_FILE = "models.mdb";
/** Starts the name of a backup while it is being made. */
export const BACKUP_PREFIX = ".backup-";
const LMDB_MAGIC = Buffer.from("dec0efbe", "hex");
/** What a new volume, a file manager or an interrupted first start leaves in a directory that is otherwise empty. */
const IGNORED = /^(\..*|lost\+found)$/;

const heldHere = new Set<string>();

export interface Directory {
  readonly databasePath: string;
  release(): Promise<void>;
}

/** Creates or checks a server's directory, and keeps other servers out of it. */
export async function claimDirectory(path: string): Promise<Directory> {
  // It holds users' rows.
  mkdirSync(path, { recursive: true, mode: 0o700 });
  const real = realpathSync(path);
  const inUse = new Error(`another server is using the directory ${path}`);
  const isOlder = (await checkLayout(real)) < LAYOUT.version;
  if (heldHere.has(real)) throw inUse;

  // Node has no file locks, but LMDB's table of readers rests on them: it lists a process for exactly as long as it
  // lives, however it ends.
  const lock = open({ path: join(real, "owner.mdb"), noSubdir: true });
  let reader: Transaction | undefined;
  const release = async (): Promise<void> => {
    reader?.done();
    await lock.close();
    heldHere.delete(real);
  };
  heldHere.add(real);
  // Looked at before joining it, since a server in another container may have this very pid, and after, for a tie.
  if (readerCount(lock) === 0) {
    reader = lock.useReadTransaction();
    if (readerCount(lock) === 1) {
      // Before any model is migrated, so that an older server never sees the directory half empty.
      if (isOlder) writeLayout(real);
      for (const name of readdirSync(real))
        if (name.startsWith(BACKUP_PREFIX)) rmSync(join(real, name), { force: true });
      return { databasePath: join(real, DATABASE_FILE), release };
    }
  }
  await release();
  throw inUse;
}

function readerCount(lock: RootDatabase): number {
  lock.readerCheck();
  return lock.readerList().match(/^\s*\d+\s/gm)?.length ?? 0;
}

function writeLayout(directory: string): void {
  const draft = join(directory, `.${LAYOUT_FILE}.${process.pid}`);
  writeFileSync(draft, `${JSON.stringify(LAYOUT)}\n`, { flush: true });
  renameSync(draft, join(directory, LAYOUT_FILE));
}

function isDatabase(path: string): boolean {
  const [file, head] = [openSync(path, "r"), Buffer.alloc(32)];
  readSync(file, head);
  closeSync(file);
  return head.includes(LMDB_MAGIC);
}

/** LMDB would end the process on reading past the end of a file that is cut short. */
async function adoptBackup(path: string): Promise<void> {
  const { size } = statSync(path);
  const database = open({ path, noSubdir: true, readOnly: true });
  const { lastPageNumber, pageSize } = database.getStats() as { lastPageNumber: number; pageSize: number };
  await database.close();
  rmSync(`${path}-lock`, { force: true });
  const whole = (lastPageNumber + 1) * pageSize;
  if (size < whole) throw new Error(`the backup ${path} is cut short: it has ${size} of ${whole} bytes`);
  // It holds users' rows.
  chmodSync(path, 0o600);
}

/** Returns its version. It writes only to a directory that is empty, or holds a backup alone. */
async function checkLayout(directory: string): Promise<number> {
  const file = join(directory, LAYOUT_FILE);
  const names = readdirSync(directory).filter((name) => !IGNORED.test(name));
  if (names.every((name) => name === DATABASE_FILE && isDatabase(join(directory, name)))) {
    if (names.length > 0) await adoptBackup(join(directory, DATABASE_FILE));
    writeLayout(directory);
    return LAYOUT.version;
  }
  const foreign = `${directory} is not empty, and is not a Skewstream server's directory; give a new or empty one`;
  if (!names.includes(LAYOUT_FILE)) throw new Error(foreign);
  let found: { format?: unknown; version?: unknown } | null;
  try {
    found = JSON.parse(readFileSync(file, "utf8"));
  } catch (cause) {
    throw new Error(`${file} cannot be read: ${(cause as Error).message}`, { cause });
  }
  if (found?.format !== LAYOUT.format) throw new Error(foreign);
  if (found.version === 1 || found.version === LAYOUT.version) return found.version;
  throw new Error(
    `${file} has layout version ${found.version}; this Skewstream reads up to ${LAYOUT.version}, so use a newer one`,
  );
}
