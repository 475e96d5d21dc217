// Writes dist/workerd/, which the `workerd` export condition selects. Each entry there hands its `.wasm` files to the
// core and then exports the ordinary entry, so the package holds no second copy of the code.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { Options } from "tsup";
import { decodeBinary } from "../src/wasm/binary-text.js";

type TsupPlugin = NonNullable<Options["plugins"]>[number];

const MODULES_OF_ENTRY = { index: ["kernels"], evaluate: ["kernels"], events: ["kernels", "history"] };

const entrySource = (entry: string, modules: readonly string[]): string =>
  [
    'import { precompiled } from "../wasm-workerd.js";',
    ...modules.map((name) => `import ${name} from "./${name}.wasm";`),
    ...modules.map((name) => `precompiled.set("${name}.wasm", ${name});`),
    `export * from "../${entry}.js";\n`,
  ].join("\n");

export const workerdEntries: TsupPlugin = {
  name: "workerd-entries",
  async buildEnd() {
    if (this.format !== "esm") return;
    const { outDir } = this.options;
    const folder = join(outDir, "workerd");
    mkdirSync(folder, { recursive: true });

    // Not build/kernels.wasm, since the ES modules call the kernels by the short names in their own text.
    const builtText = async (part: string): Promise<string> =>
      (await import(pathToFileURL(resolve(outDir, `wasm-${part}.js`)).href)).default;
    const kernels = decodeBinary([await builtText("instructions"), await builtText("locals")]);
    writeFileSync(join(folder, "kernels.wasm"), kernels);
    const history = decodeBinary(JSON.parse(readFileSync("src/wasm/history.generated.json", "utf8")));
    writeFileSync(join(folder, "history.wasm"), history);

    for (const [entry, modules] of Object.entries(MODULES_OF_ENTRY)) {
      writeFileSync(join(folder, `${entry}.js`), entrySource(entry, modules));
    }
  },
};
