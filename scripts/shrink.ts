// The build's plugins that keep the core small. docs/architecture.md says what each one saves.
import { readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { minify } from "terser";
import type { Options } from "tsup";
import { type BinaryText, decodeBinary, encodeBinary } from "../src/wasm/binary-text.js";
import { internalNames, propertyNames } from "./internal-names.js";
import { renameExports } from "./wasm-exports.js";

type EsbuildPlugin = NonNullable<Options["esbuildPlugins"]>[number];
type TsupPlugin = NonNullable<Options["plugins"]>[number];

/** The core's objects leave it only through public types and saves. The server's also go to disk and the network. */
const CORE = /^src[/\\](features|learners|model|storage|wasm)[/\\]/;

const WASM_TEXT = ["instructions", "locals"].map((part) => join("src", "wasm", `${part}.generated.json`));

export function shortMemberNames(libraries: readonly string[]): EsbuildPlugin {
  return {
    name: "short-member-names",
    async setup({ esbuild, initialOptions, onLoad }) {
      if (!initialOptions.minify) return;
      // A dry run lists the files, since renaming reaches into bundled packages too.
      const { metafile, outputFiles } = await esbuild.build({
        ...initialOptions,
        external: Object.keys(JSON.parse(readFileSync("package.json", "utf8")).dependencies),
        plugins: [],
        metafile: true,
        write: false,
      });
      const files = Object.keys(metafile.inputs);
      const names = internalNames({ files, libraries, isRenamable: (file) => CORE.test(relative(".", file)) });
      initialOptions.mangleProps = new RegExp(`^(${names.join("|").replaceAll("$", "\\$")})$`);
      const code = outputFiles.flatMap(({ path, text }) => (path.endsWith(".js") ? [text] : []));
      const shortNames = chooseShortNames(names, code);
      initialOptions.mangleCache = Object.fromEntries(shortNames);

      const text = WASM_TEXT.map((path) => JSON.parse(readFileSync(path, "utf8"))) as unknown as BinaryText;
      const renamed = encodeBinary(renameExports(decodeBinary(text), (name) => shortNames.get(name) ?? name));
      onLoad({ filter: /\.generated\.json$/ }, ({ path }) => {
        const part = WASM_TEXT.indexOf(relative(".", path));
        return part < 0 ? undefined : { contents: JSON.stringify(renamed[part]), loader: "json" };
      });
    },
  };
}

/** The most used members get the shortest names. esbuild does not check that a name it is given is free. */
function chooseShortNames(names: readonly string[], code: readonly string[]): Map<string, string> {
  const uses = new Map<string, number>();
  for (const name of code.flatMap(propertyNames)) uses.set(name, (uses.get(name) ?? 0) + 1);
  let index = 0;
  const nextFree = (): string => {
    const name = lowerCaseName(index++);
    return uses.has(name) ? nextFree() : name;
  };
  const byUse = names.toSorted((a, b) => (uses.get(b) ?? 0) - (uses.get(a) ?? 0));
  return new Map(byUse.map((name) => [name, nextFree()]));
}

/** Not tsup's own Terser step, which also takes the CommonJS files, and ignores a failure. */
export const terser: TsupPlugin = {
  name: "terser",
  async renderChunk(source, chunk) {
    if (this.format !== "esm") return;
    const { code = "", map } = await minify(source, {
      module: true,
      ecma: 2020,
      sourceMap: { content: chunk.map as string },
      // A function that is moved into its one caller becomes a closure, made anew at each call.
      compress: { passes: 3, inline: false, reduce_funcs: false, comparisons: false, lhs_constants: false },
      mangle: { nth_identifier: { get: lowerCaseName } },
      // Line breaks in their place keep lines short: Node prints the one that threw.
      format: { semicolons: false },
    });
    // Given a map to merge, tsup would put the chunk's absolute path among the sources. The WASM's text needs no map.
    const { sources } = JSON.parse(map as string) as { sources: string[] };
    chunk.map = sources.some((source) => /\.(ts|m?js)\b/.test(source)) ? (map as string) : undefined;
    return { code };
  },
};

/** The commonest letters in code. gzip spends more bits on a rare letter than on a second common one. */
const LETTERS = "etsirnoahlcudfpmgwvb";

function lowerCaseName(index: number): string {
  const rest = Math.floor(index / LETTERS.length);
  return LETTERS[index % LETTERS.length] + (rest > 0 ? lowerCaseName(rest - 1) : "");
}
