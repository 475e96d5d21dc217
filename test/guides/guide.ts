import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { expect, onTestFinished } from "vitest";

/** A page's code blocks, and a folder in which the package is installed. The test fails unless it takes every block. */
export function openGuide(path) {
  const page = readFileSync(path, "utf8");
  const blocks = Array.from(page.matchAll(/^ *```(\S*)\n(.*?)^ *```/gms), ([, language, code]) => ({ language, code }));
  const cwd = mkdtempSync(join(tmpdir(), "skewstream-guide-"));
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(resolve("."), join(cwd, "node_modules", "skewstream"));
  onTestFinished(() => {
    rmSync(cwd, { recursive: true });
    expect(blocks, "blocks that the test did not run").toEqual([]);
  });

  const run = (program, ...words) => execFileSync(program, words, { cwd, encoding: "utf8", stdio: "pipe" });
  /** Spares each command npx's start. */
  const withoutNpx = (commands) =>
    commands.replaceAll("npx skewstream", `"${process.execPath}" "${resolve("dist/cli.js")}"`);
  /** The first block of that language that has not been taken. */
  function take(language) {
    const index = blocks.findIndex((block) => block.language === language);
    if (index < 0) throw new Error(`${path} has no further ${language} block`);
    return blocks.splice(index, 1)[0].code;
  }

  return {
    cwd,
    take,
    withoutNpx,
    takeAll: (language) => blocks.filter((block) => block.language === language).map(() => take(language)),
    shell: (commands) => run("sh", "-ec", withoutNpx(commands)),
    node(code) {
      writeFileSync(join(cwd, "guide.mjs"), code);
      return run(process.execPath, "guide.mjs");
    },
  };
}
