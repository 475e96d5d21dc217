// The build's plugins that keep the core small. docs/architecture.md says what each one saves.
import { readFileSync } from "node:fs";
import { relative } from "node:path";
import { fileURLToPath } from "node:url";
import { minify } from "terser";
import type { Options } from "tsup";
import { internalNames } from "./internal-names.js";

type EsbuildPlugin = NonNullable<Options["esbuildPlugins"]>[number];
type TsupPlugin = NonNullable<Options["plugins"]>[number];

/** The core's objects leave it only through public types and saves. The server's also go to disk and the network. */
const CORE = /^src[/\\](features|learners|model|storage|wasm)[/\\]/;

/** A module lands in one chunk, so with one copy the core would carry every part of valibot that any entry uses. */
export const secondValibot: EsbuildPlugin = {
  name: "second-valibot",
  setup(build) {
    const path = fileURLToPath(import.meta.resolve("valibot"));
    build.onResolve({ filter: /^valibot$/ }, ({ importer }) =>
      CORE.test(relative(".", importer)) ? undefined : { path, suffix: "?outside-core", sideEffects: false },
    );
  },
};

export function shortMemberNames(libraries: readonly string[]): EsbuildPlugin {
  return {
    name: "short-member-names",
    async setup({ esbuild, initialOptions }) {
      if (!initialOptions.minify) return;
      // A dry run lists the files, since renaming reaches into bundled packages too.
      const { metafile } = await esbuild.build({
        ...initialOptions,
        external: Object.keys(JSON.parse(readFileSync("package.json", "utf8")).dependencies),
        plugins: [],
        metafile: true,
        write: false,
      });
      const files = Object.keys(metafile.inputs);
      const names = internalNames({ files, libraries, isRenamable: (file) => CORE.test(relative(".", file)) });
      initialOptions.mangleProps = new RegExp(`^(${names.join("|").replaceAll("$", "\\$")})$`);
    },
  };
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
