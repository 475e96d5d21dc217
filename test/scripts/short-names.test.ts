import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import ts from "typescript";
import { expect, onTestFinished, test } from "vitest";
import { OwnMembers } from "../../scripts/own-members.js";
import { chooseShortNames, objectShapes } from "../../scripts/short-names.js";

function compile(source: string): { path: string; program: ts.Program } {
  const folder = mkdtempSync(join(tmpdir(), "skewstream-names-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const path = join(folder, "index.ts");
  writeFileSync(path, source);
  return { path, program: ts.createProgram([path], { lib: ["lib.es5.d.ts"], types: [], strict: true }) };
}

test("a member is marked wherever it is used, unless a key or another type can reach it", () => {
  const { path, program } = compile(`
    class Part {
      private age = 0; private keyed = 0; open = 0;
      constructor(private size: number) { this.save({ size }); }
      save(other: { size: number }) {
        const { age, size: length, open } = this;
        return { age, length, open, size: this.size + other.size, keyed: this["keyed"] };
      }
    }
    class Listed { private listed = 0; keys() { return Object.keys(this); } }
    class Unpacked { private held = 0; read(held: number) { ({ held } = this); } }
    interface Opened { open: number; save(other: never): object }
    class Left { either = 0; left = 0; }
    class Right { either = 0; picked = 0; fallback = 0; }
    const read = (side: Left | Right, part: Pick<Right, "picked">, right?: Right) =>
      side.either + part.picked + (right ?? { fallback: 0 }).fallback;`);
  const own = new OwnMembers({ program, libraries: [], isRenamable: () => true });
  expect(own.names).toEqual(["age$", "size$", "left$"]);
  expect(own.rewrite(path)).toContain(`
      private age$ = 0; private keyed = 0; open = 0;
      constructor(private size$: number) { this.save({ size: size$ }); }
      save(other: { size: number }) {
        const { age$: age, size$: length, open } = this;
        return { age, length, open, size: this.size$ + other.size, keyed: this["keyed"] };`);
});

test("members share a short name only if no object could have both", () => {
  const { program } = compile(`
    class Base { inherited = 0; }
    class Derived extends Base { own = 0; t = 0; static first = 0; static second = 0; }
    class Apart { alone = 0; }
    interface Hooks { hook?(): void }`);
  const names = ["inherited", "own", "first", "second", "alone", "hook"];
  const shapes = objectShapes(program, ({ name }) => name);
  expect(Object.fromEntries(chooseShortNames(names, ["own", "own", "t"], shapes))).toEqual({
    own: "e",
    inherited: "s",
    first: "i",
    second: "r",
    alone: "e",
    hook: "n",
  });
});
