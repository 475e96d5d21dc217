import { readFileSync, writeFileSync } from "node:fs";
import { argv } from "node:process";
import { work } from "./work.js";

writeFileSync(argv[2], JSON.stringify(await work(JSON.parse(readFileSync("job.json", "utf8")))));
