import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { CLI, cwd, write } from "../cli/workspace.js";
import { corpusMails } from "../mail/corpus.js";

const guide = readFileSync("docs/mail.md", "utf8");
const block = (language: string) => new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, "s").exec(guide)[1];
const run = (program: string, ...words: string[]) => execFileSync(program, words, { cwd, encoding: "utf8" });

test("the mail guide's commands and code run as written, on real mail", () => {
  for (const folder of ["node_modules", "Junk"]) mkdirSync(join(cwd, folder));
  symlinkSync(resolve("."), join(cwd, "node_modules", "skewstream"));
  const [fresh, ...spam] = corpusMails("spam-1", 61);
  write("new.eml", fresh);
  for (const [index, mail] of spam.entries()) write(`Junk/${index}`, mail);
  const ham = corpusMails("easy-ham-1", 120).filter((mail) => mail.toString().startsWith("From "));
  write("Inbox.mbox", Buffer.concat(ham));

  const printed = run("sh", "-ec", block("sh").replaceAll("npx skewstream", `"${process.execPath}" "${CLI}"`));
  expect(printed).toContain("avg prec");
  expect(printed).toContain(`${spam.length + ham.length} rows learned`);
  expect(printed).toContain('{"label":"spam"');
  expect(run(process.execPath, write("filter.mjs", block("js")))).toMatch(/^spam \[/);
});
