// Reads a file with `readRows`, keeping nothing. Prints the number of rows, and the CPU seconds after start-up.
import { readRows } from "../../src/node.js";
import { cpuSeconds } from "./clock.js";

const start = cpuSeconds();
let rows = 0;
for await (const batch of await readRows(process.argv[2])) rows += batch.rows.length;
console.log(JSON.stringify({ rows, seconds: cpuSeconds() - start }));
