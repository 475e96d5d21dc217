import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { PEERS_FOLDER } from "../toolchains.js";

interface Bayes {
  readonly docCount: Record<string, number | undefined>;
  tokenizer(text: string): string[];
  tokenProbability(token: string, category: string): number;
  categorize(text: string): Promise<string | null>;
  learn(text: string, category: string): Promise<unknown>;
}

const [folder, , ...rest] = process.argv.slice(2);
const [chunk, classes, cap, , firstScored] = rest.map(Number);
const immediate = rest.includes("immediate");
const texts: string[] = JSON.parse(readFileSync(join(folder, "texts.json"), "utf8"));
const [labels, arrivals, arrivalOffsets] = ["labels", "arrivals", "arrival-offsets"].map(
  (name) => new Int32Array(new Uint8Array(readFileSync(join(folder, `${name}.i32`))).buffer),
);
const createModel: () => Bayes = createRequire(join(PEERS_FOLDER, "package.json"))("bayes");

/** The package gives only a label, so its probabilities are worked out from its counts, off the clock. */
function probabilitiesOf(model: Bayes, text: string): number[] {
  const tokens = model.tokenizer(text);
  const logs = Array.from({ length: classes }, (_, index) => {
    const documents = model.docCount[index];
    if (documents === undefined) return -Infinity;
    // Its counts are plain objects, so a word such as "constructor" has the probability NaN. Such a word is skipped.
    const logOf = (token: string) => Math.log(model.tokenProbability(token, String(index)) || 1);
    return tokens.reduce((sum, token) => sum + logOf(token), Math.log(documents));
  });
  const highest = Math.max(...logs);
  const odds = logs.map((log) => Math.exp(log - highest));
  const total = odds.reduce((sum, each) => sum + each);
  return odds.map((each) => each / total);
}

const model = createModel();
const clock: number[] = [];
const output: number[] = [];
let seconds = 0;

async function predictThenLearn(rows: readonly string[], arrived: Iterable<number>): Promise<void> {
  const probabilities = rows.map((text) => probabilitiesOf(model, text));
  const chosen: (string | null)[] = [];
  const began = performance.now();
  for (const text of rows) chosen.push(await model.categorize(text));
  for (const row of arrived) await model.learn(texts[row], String(labels[row]));
  seconds += (performance.now() - began) / 1000;
  for (const [i, label] of chosen.entries()) output.push(Number(label ?? -1), ...probabilities[i]);
}

for (let index = 0; index * chunk < texts.length && seconds <= cap; index++) {
  const rows = index < firstScored ? [] : texts.slice(index * chunk, (index + 1) * chunk);
  const arrived = arrivals.subarray(arrivalOffsets[index], arrivalOffsets[index + 1]);
  if (immediate && index >= firstScored) for (const row of arrived) await predictThenLearn([texts[row]], [row]);
  else await predictThenLearn(rows, arrived);
  clock.push(seconds);
}
output.push(seconds);
writeFileSync(join(folder, "output.f64"), Float64Array.from(output));
writeFileSync(join(folder, "clock.f64"), Float64Array.from(clock));
