import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Classifier } from "../../src/index.js";
import { corpusMails } from "../mail/corpus.js";
import { openGuide } from "./guide.js";

test("the mail guide's commands and code run as written, on real mail", () => {
  const { cwd, take, takeAll, shell, node } = openGuide("docs/guides/filter-mail.md");
  const [fresh, ...spam] = corpusMails("spam-1", 61);
  const ham = corpusMails("easy-ham-1", 120).filter((mail) => mail.toString().startsWith("From "));
  mkdirSync(join(cwd, "Junk"));
  for (const [index, mail] of spam.entries()) writeFileSync(join(cwd, "Junk", `${index}`), mail);
  writeFileSync(join(cwd, "Inbox.mbox"), Buffer.concat(ham));
  writeFileSync(join(cwd, "new.eml"), fresh);
  const trained = spam.length + ham.length;

  expect(shell(take("sh"))).toMatch(/precision +recall/);
  const printed = shell(take("sh"));
  expect(printed).toContain(`${trained} rows learned`);
  expect(printed).toContain('{"label":"spam","probabilities":');
  expect(shell(take("sh"))).toMatch(/precision +recall/);

  expect(node(takeAll("js").join(""))).toMatch(/^spam \d\S*\n0\.8\n(\w+ .+ -?\d+\.\d\d\n){3}ham\n$/);
  const restarted = Classifier.load(readFileSync(join(cwd, "mail.model")));
  expect(restarted.status()).toMatchObject({ learned: trained + 1, threshold: 0.8 });
});
