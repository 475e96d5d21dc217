import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { Random } from "../src/math/random.js";
import { checkModel } from "./soak-server/checks.js";
import { Client } from "./soak-server/client.js";
import { MODELS } from "./soak-server/models.js";
import { Target } from "./soak-server/target.js";

// Kills a server under load, over and over, and then checks that nothing it acknowledged was lost or doubled.

/** A kill comes at a random moment, up to this long after a server has given its first answers. */
const ROUND_MILLISECONDS = 500;
const FIRST_ANSWERS = 30;
/** This share of kills is timed from the launch instead, so that it falls on the recovery from the last one. */
const EARLY_SHARE = 0.1;

const { values } = parseArgs({
  options: { kills: { type: "string", default: "200" }, seed: { type: "string", default: "1" } },
});
const [kills, seed] = [values.kills, values.seed].map(Number);
if (!Number.isInteger(kills) || kills < 1) throw new Error("--kills takes a whole number, at least 1");
if (!Number.isInteger(seed) || seed < 0) throw new Error("--seed takes a whole number");

const random = new Random(seed);
const directory = mkdtempSync(join(tmpdir(), "skewstream-soak-"));
const target = new Target(directory);
const started = performance.now();
const elapsed = (): string => `${Math.round((performance.now() - started) / 1000)} s`;
let isLoading = true;

async function killOverAndOver(): Promise<void> {
  for (let kill = 1; kill <= kills && isLoading; kill++) {
    const due = target.answered + (random.fraction() < EARLY_SHARE ? 0 : FIRST_ANSWERS);
    while (isLoading && target.answered < due) await sleep(5);
    await sleep(ROUND_MILLISECONDS * random.fraction());
    await target.killAndRestart();
    if (kill % 10 === 0) console.log(`${kill} kills, ${target.answered} requests answered, ${elapsed()}`);
  }
  isLoading = false;
}

try {
  for (const { name, options } of MODELS) await target.send("PUT", name, options);
  const clients = MODELS.flatMap((model) =>
    Array.from(
      { length: model.clients },
      (_, at) => new Client(target, model, `c${at}`, Math.floor(2 ** 31 * random.fraction())),
    ),
  );
  const load = async (client: Client): Promise<void> => {
    while (isLoading) await client.step();
  };
  await Promise.all([killOverAndOver(), ...clients.map(load)]);
  // So that the checks see only what is on disk.
  await target.killAndRestart();
  for (const model of MODELS) {
    console.log(
      await checkModel(
        target,
        model,
        clients.filter((client) => client.model === model),
      ),
    );
  }
  const repeats = clients.reduce((total, client) => total + client.appliedUnanswered, 0);
  console.log(`${target.resent} requests were sent again. Of those with labels, ${repeats} had been applied.`);
  await target.stop();
  rmSync(directory, { recursive: true });
  console.log(`Nothing was lost or doubled in ${kills} kills with seed ${seed}, in ${elapsed()}.`);
} catch (error) {
  isLoading = false;
  await target.abandon();
  console.error(error);
  console.error(`The soak failed with seed ${seed}. The server's directory is kept: ${directory}`);
  process.exit(1);
}
