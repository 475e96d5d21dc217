// The least that any tool must do with a gzipped CSV file. Prints what read-only.ts does.
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import Papa from "papaparse";
import { cpuSeconds } from "./clock.js";

const start = cpuSeconds();
const text = gunzipSync(readFileSync(process.argv[2])).toString();
const { data } = Papa.parse<string[]>(text, { delimiter: ",", skipEmptyLines: true });
// Papa's `dynamicTyping` tries patterns on each cell, which would flatter us.
const rows = data.slice(1).map((cells) => cells.map(Number));
console.log(JSON.stringify({ rows: rows.length, seconds: cpuSeconds() - start }));
