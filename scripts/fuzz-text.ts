// Fuzzes the tokeniser and readMail: `npm run fuzz -- [SEED] [ROUNDS]`. It times things, so it stays out of CI.
import { Classifier, type Row } from "../src/index.js";
import { readMail } from "../src/mail/index.js";
import { Random } from "../src/math/random.js";
import { MAIL_SHAPES, randomMail } from "./fuzz/mail.js";
import { randomText, repeatTo, TEXT_SHAPES } from "./fuzz/text.js";

const LENGTH = 20_000;
/** Eight times the length takes 8 times as long if the cost is linear, and 64 times if it is quadratic. */
const MOST_GROWTH = 24;
/** Less than this is noise. */
const LEAST_MILLISECONDS = 4;
const STATED_REFUSAL = /^the mail is past the limit of/;

const [seed = 1, rounds = 1000] = process.argv.slice(2).map(Number);
if (![seed, rounds].every(Number.isSafeInteger)) throw new Error("usage: npm run fuzz -- [SEED] [ROUNDS]");
let failures = 0;

function newModel(): Classifier {
  const model = new Classifier({ chunkSize: 50 });
  for (let index = 0; index < 100; index++) {
    const body = index % 4 ? `lunch at ${index}` : `win ${index} prizes`;
    model.learn({ body }, index % 4 ? "ham" : "spam");
  }
  return model;
}

function classify(model: Classifier, row: Row, label = "spam"): void {
  const probabilities = Object.values(model.predict(row).probabilities);
  const total = probabilities.reduce((sum, probability) => sum + probability, 0);
  if (!(Math.abs(total - 1) < 1e-6 && probabilities.every((p) => p >= 0))) throw new Error(`gave ${probabilities}`);
  if (!model.explain(row).reasons.every(({ effect }) => Number.isFinite(effect)))
    throw new Error("an effect is not finite");
  model.learn(row, label);
}

async function check(name: string, run: () => Promise<void>): Promise<void> {
  try {
    await run();
  } catch (error) {
    if (error instanceof RangeError && STATED_REFUSAL.test(error.message)) return;
    failures++;
    console.log(`FAILED ${name}: ${error}`);
  }
}

async function cpuMilliseconds(run: () => unknown): Promise<number> {
  const before = process.cpuUsage();
  await run();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

/** A slow pair is timed again, since compiling or collecting garbage can fall in either run. */
function checkGrowth(name: string, make: (length: number) => string, use: (input: string) => unknown): Promise<void> {
  return check(name, async () => {
    const [short, long] = [make(LENGTH), make(8 * LENGTH)];
    await use(short);
    let [shortTime, longTime] = [Infinity, Infinity];
    for (let attempt = 0; attempt < 2; attempt++) {
      shortTime = Math.min(shortTime, await cpuMilliseconds(() => use(short)));
      longTime = Math.min(longTime, await cpuMilliseconds(() => use(long)));
      if (longTime <= MOST_GROWTH * Math.max(shortTime, LEAST_MILLISECONDS)) return;
    }
    throw new Error(`8 times the length took ${longTime.toFixed(0)} ms in place of ${shortTime.toFixed(0)}`);
  });
}

function classifyAfresh(body: string): void {
  const model = newModel();
  classify(model, { body });
  model.dispose();
}

const random = new Random(seed);
const model = newModel();
for (let round = 0; round < rounds; round++) {
  const label = round % 3 ? "ham" : "spam";
  const [body, mail] = [randomText(random, 300), randomMail(random)];
  await check(`text ${round}, ${JSON.stringify(body)}`, async () => classify(model, { body }, label));
  await check(`mail ${round}`, async () => classify(model, await readMail(mail), label));
}
for (const [name, make] of Object.entries(MAIL_SHAPES)) await checkGrowth(`mail of ${name}`, make, readMail);
for (const [name, make] of Object.entries(TEXT_SHAPES)) await checkGrowth(`text of ${name}`, make, classifyAfresh);
for (let round = 0; round < rounds / 100; round++) {
  const unit = randomText(random, 6) || " ";
  await checkGrowth(`text of ${JSON.stringify(unit)}`, (length) => repeatTo(length, unit), classifyAfresh);
}
console.log(`seed ${seed}, ${rounds} rounds: ${failures} failures`);
process.exitCode = failures > 0 ? 1 : 0;
