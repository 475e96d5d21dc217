import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const STAMPS = "build/stamps";

/** Skips a step whose inputs and outputs, the files under `paths`, are as its last run left them. */
export async function unlessCurrent(step: string, paths: readonly string[], run: () => unknown): Promise<void> {
  const stamp = join(STAMPS, step);
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === digestOf(paths)) return;
  await run();
  mkdirSync(STAMPS, { recursive: true });
  writeFileSync(stamp, digestOf(paths));
}

function digestOf(paths: readonly string[]): string {
  const hash = createHash("sha256");
  for (const file of paths.filter(existsSync).flatMap(filesUnder)) hash.update(file).update(readFileSync(file));
  return hash.digest("hex");
}

function filesUnder(path: string): string[] {
  return statSync(path).isDirectory() ? readdirSync(path).flatMap((name) => filesUnder(join(path, name))) : [path];
}
