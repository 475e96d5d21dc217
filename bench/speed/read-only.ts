// Reads a file with a build's `readRows`, keeping nothing.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type * as NodeEntry from "../../src/node.js";
import { printReadingRates } from "./reading-rates.js";

const [file, build] = process.argv.slice(2);
const { readRows }: typeof NodeEntry = await import(pathToFileURL(join(build, "node.js")).href);

await printReadingRates(async () => {
  let rows = 0;
  for await (const batch of await readRows(file)) rows += batch.rows.length;
  return rows;
});
