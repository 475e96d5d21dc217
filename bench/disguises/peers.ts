import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Peer } from "../peers/catalogue.js";
import { readDoubles, runProgram, withWorkspace } from "../peers/driver.js";
import { PEERS_FOLDER, python } from "../peers/toolchains.js";
import type { Trial } from "./trial.js";

type TextPeer = Pick<Peer, "name" | "packages" | "driver">;

const DRIVERS = fileURLToPath(new URL("../../bench/disguises/drivers", import.meta.url));
const RESULTS = join(PEERS_FOLDER, "disguises");

export const TEXT_PEERS: readonly TextPeer[] = [
  { name: "char-logistic", packages: ["scikit-learn==1.9.1"], driver: "char_logistic.py" },
  { name: "vw", packages: ["vowpalwabbit==9.11.9", "numpy==2.4.6"], driver: "vowpal_wabbit.py" },
  // fastText's own last release has no wheels, and fails under NumPy 2.
  { name: "fasttext", packages: ["fasttext-numpy2==0.10.4"], driver: "fast_text.py" },
];

/** A score for each scored text. Scores are cached by the trial, the peer's version and its driver's source. */
export function peerScores({ name, packages, driver }: TextPeer, { learned, labels, scored }: Trial): Float64Array {
  const trial = JSON.stringify({ learned, labels, scored });
  const hash = createHash("sha256").update(trial).update(packages.join());
  for (const source of [driver, "trial.py"]) hash.update(readFileSync(join(DRIVERS, source)));
  const result = `${name}_${hash.digest("hex").slice(0, 16)}.f64`;
  if (!existsSync(join(RESULTS, result))) {
    console.error(`running ${name}`);
    python.install(packages);
    withWorkspace({ files: { "trial.json": trial } }, ({ folder }) => {
      process.stderr.write(runProgram([...python.command(join(DRIVERS, driver)), folder]));
      mkdirSync(RESULTS, { recursive: true });
      renameSync(join(folder, "scores.f64"), join(RESULTS, result));
    });
  }
  return readDoubles(RESULTS, result);
}
