import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { internalNames, programOf, propertyNames } from "../../scripts/internal-names.js";

const SOURCE = `
  class Part {
    onlyInside = 1;
    savedKey = 1;
    literalKey = 1;
    recordKey = 1;
    destructuredKey = 1;
    foreignKey = 1;
    computedKey = 1;
    packageKey = 1;
    get accessorInside() { return this.onlyInside; }
    toJSON() { return 1; }
  }
  class Spread { spreadKey = 1; methodInside() {} }
  class Listed { listedKey = 1; }
  class Result { reachedKey = 1; }
  interface Foreign { foreignKey: number; inner: Deeper }
  interface Deeper { deeperKey: number }
  interface Parsed { parsedKey: number }
  interface Plain { fieldInside: number }
  const foreign = (globalThis as unknown) as Foreign;
  const parsed: Parsed = JSON.parse("{}");
  const plain: Plain = { fieldInside: 1 };
  type Kernels = { kernelInside(): void; savedKey(): void };

  export class Model {
    publicMethod(record: Record<string, number>, prefix: "computed"): Result[] {
      const { destructuredKey } = record;
      console.log(record.recordKey, "savedKey", { literalKey: 1, ...new Spread() }, Object.keys(new Listed()));
      console.log(new Part()[\`\${prefix}Key\`]);
      return [];
    }
  }`;

test("a member is renamed only if nothing else can see its name", () => {
  const folder = mkdtempSync(join(tmpdir(), "skewstream-names-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const files = [join(folder, "index.ts"), join(folder, "package.mjs")];
  writeFileSync(files[0], SOURCE);
  writeFileSync(files[1], "export const read = (value) => value.packageKey;");
  const names = internalNames({ program: programOf(files), libraries: [files[0]], isRenamable: () => true });
  expect(names).toEqual(["onlyInside", "accessorInside", "methodInside", "fieldInside", "kernelInside"]);
});

test("every way to name a property counts as a use of that name", () => {
  const code = 'const { a, b: local } = x.c; x = { d, e: 1, f() {} }; x["g"]; class Y { h() {} }';
  expect(propertyNames(code).sort()).toEqual([..."abcdefgh"]);
});
