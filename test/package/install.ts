import { execFile } from "node:child_process";
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { ENVIRONMENT, newDirectory } from "../server/running.js";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** `npm run` puts our own tools on the PATH, where a user would not have them. */
const env = { ...ENVIRONMENT, PATH: process.env.PATH?.replaceAll(/[^:]*node_modules\/\.bin:/g, "") };

const runIn = (cwd: string, command: string, words: string[]) =>
  promisify(execFile)(command, words, { cwd, env }).then(
    ({ stdout }) => stdout,
    (error) => Promise.reject(new Error(error.message + error.stdout)),
  );

/** Packs a copy with no `prepare` script: npm 10 runs it despite `--ignore-scripts`, which would rebuild dist/. */
async function pack() {
  const copy = newDirectory();
  for (const name of readdirSync(ROOT).filter((name) => !["node_modules", ".git", ".kafka", ".peers"].includes(name))) {
    cpSync(join(ROOT, name), join(copy, name), { recursive: true });
  }
  await runIn(copy, "npm", ["pkg", "delete", "scripts.prepare"]);
  const [{ filename, files }] = JSON.parse(await runIn(copy, "npm", ["pack", "--json"]));
  return { tarball: join(copy, filename), paths: files.map(({ path }) => path) };
}

/** Packs the package as it is built now, and installs it in an empty folder. */
export async function installPackage() {
  const { tarball, paths } = await pack();
  const folder = newDirectory();
  const write = (name: string, text: string) => writeFileSync(join(folder, name), text);
  const run = (command: string, ...words: string[]) => runIn(folder, command, words);
  write("package.json", "{}");
  await run("npm", "install", "--prefer-offline", "--no-audit", "--no-fund", tarball);
  const read = (path: string) => readFileSync(join(folder, "node_modules/skewstream", path), "utf8");
  return { tarball, paths, folder, write, run, read };
}
