import { execFile } from "node:child_process";
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { ENVIRONMENT, newDirectory } from "../server/running.js";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** `npm run` puts our own tools on the PATH, where a user would not have them. */
const env = { ...ENVIRONMENT, PATH: process.env.PATH?.replaceAll(/[^:]*node_modules\/\.bin:/g, "") };

export const runIn = (cwd: string, command: string, words: string[]) =>
  promisify(execFile)(command, words, { cwd, env }).then(
    ({ stdout }) => stdout,
    (error) => Promise.reject(new Error(error.message + error.stdout)),
  );

export function copyRepository() {
  const copy = newDirectory();
  const filter = (path: string) => !["node_modules", "build", ".git", ".kafka", ".peers"].includes(basename(path));
  for (const name of readdirSync(ROOT)) cpSync(join(ROOT, name), join(copy, name), { recursive: true, filter });
  return copy;
}

/** Packs a copy with no `prepare` script: npm 10 runs it despite `--ignore-scripts`, which would rebuild dist/. */
export async function pack() {
  const copy = copyRepository();
  await runIn(copy, "npm", ["pkg", "delete", "scripts.prepare"]);
  const [{ filename, files }] = JSON.parse(await runIn(copy, "npm", ["pack", "--json"]));
  return { tarball: join(copy, filename), paths: files.map(({ path }) => path) };
}

/** Packs the package as it is built now, and installs it in an empty folder. */
export async function installPackage() {
  const { tarball, paths } = await pack();
  const folder = newDirectory();
  const write = (name: string, text: string | Uint8Array) => writeFileSync(join(folder, name), text);
  const run = (command: string, ...words: string[]) => runIn(folder, command, words);
  write("package.json", '{ "type": "module" }');
  // This is why package.json lists light-my-request: left to fastify, it brings a cookie that asks for Node 22.
  await run("npm", "install", "--engine-strict", "--prefer-offline", "--no-audit", "--no-fund", tarball);
  const read = (path: string) => readFileSync(join(folder, "node_modules/skewstream", path), "utf8");
  return { tarball, paths, folder, write, run, read };
}
