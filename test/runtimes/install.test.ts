import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { copyRepository, pack, runIn } from "../package/install.js";
import { newDirectory } from "../server/running.js";
import { tool } from "./tools.js";

const FIRST_USE = `import { Classifier } from "skewstream";
  const model = new Classifier();
  model.learnMany(["Win a prize", "Lunch?"], ["spam", "ham"]);
  console.log(model.predict("A prize").label);`;

/** Runs commands on the oldest Node that package.json allows, where npm turns an engine warning into a failure. */
const onOldestNode =
  (folder: string) =>
  (...words: string[]) =>
    runIn(folder, "sh", ["-c", 'PATH="$0:$PATH" npm_config_engine_strict=true "$@"', dirname(tool("node")), ...words]);

async function install(source: string) {
  const folder = newDirectory();
  writeFileSync(join(folder, "package.json"), "{}");
  const run = onOldestNode(folder);
  expect(await run("node", "--version")).toBe("v20.19.0\n");
  await run("npm", "install", "--no-audit", "--no-fund", source);
  expect(await run("node", "--input-type=module", "--eval", FIRST_USE)).toBe("spam\n");
  expect(await run("npx", "--no-install", "skewstream", "--help")).toContain("evaluate");
  return run;
}

test("the tarball installs with no engine warning", async () => {
  await install((await pack()).tarball);
});

test("a clone installs its locked packages with no engine warning", async () => {
  const run = onOldestNode(copyRepository());
  expect(await run("npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund")).toMatch(/added \d+ packages/);
});

test("an install from a git URL builds what the tarball holds", { timeout: 600_000 }, async () => {
  const repository = copyRepository();
  const git = (...words) => runIn(repository, "git", ["-c", "user.name=test", "-c", "user.email=", ...words]);
  await git("init");
  await git("add", ".");
  await git("commit", "--no-gpg-sign", "--message", "Add the sources");
  expect(await git("ls-files", "dist", "*.generated.*")).toBe("");

  const run = await install(`git+${pathToFileURL(repository)}`);
  const installed = await run(
    "sh",
    "-c",
    "cd node_modules/skewstream && find . -name node_modules -prune -o -type f -print",
  );
  const { paths } = await pack();
  expect(installed.trim().split("\n").sort()).toEqual(paths.map((path) => `./${path}`).sort());
});
