import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** The path of a command from tools/package.json. */
export function tool(name: string): string {
  const path = fileURLToPath(new URL(`tools/node_modules/.bin/${name}`, import.meta.url));
  if (!existsSync(path)) throw new Error(`${name} is not installed; run npm ci --prefix test/runtimes/tools`);
  return path;
}
