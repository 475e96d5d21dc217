// The least that any tool must do with a CSV file.
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import Papa from "papaparse";
import { printReadingRates } from "./reading-rates.js";

const [file, passes] = process.argv.slice(2);

function pass(): number {
  const bytes = readFileSync(file);
  const text = (file.endsWith(".gz") ? gunzipSync(bytes) : bytes).toString();
  const { data } = Papa.parse<string[]>(text, { delimiter: ",", skipEmptyLines: true });
  // Papa's `dynamicTyping` tries patterns on each cell, which would flatter us.
  return data.slice(1).map((cells) => cells.map(Number)).length;
}

if (passes === "once") console.log(JSON.stringify({ rows: pass(), seconds: 0 }));
else await printReadingRates(pass);
