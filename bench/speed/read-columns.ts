// Reads a file as the commands do, into columns, keeping nothing. The package does not export this.
import { storedFile } from "../../src/streams/file-bytes.js";
import { parseBatches } from "../../src/streams/parse-rows.js";
import { printReadingRates } from "./reading-rates.js";

const file = process.argv[2];

await printReadingRates(async () => {
  let rows = 0;
  for await (const batch of await parseBatches(storedFile(file, file), file, {})) rows += batch.rows.length;
  return rows;
});
