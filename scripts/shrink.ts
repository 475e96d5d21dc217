// The build's plugins that keep the core small. Gzipped, short member names save about 5 KB, Terser 2.3 KB, and
// short kernel names 0.5 KB. A save must hold plain data, never an instance, since an instance's keys get shortened.
import { readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { minify } from "terser";
import type { Options } from "tsup";
import { type BinaryText, decodeBinary, encodeBinary } from "../src/wasm/binary-text.js";
import { internalNames, programOf, propertyNames, type Sources } from "./internal-names.js";
import { OwnMembers } from "./own-members.js";
import { chooseShortNames, lowerCaseName, objectShapes } from "./short-names.js";
import { renameExports } from "./wasm-exports.js";

type EsbuildPlugin = NonNullable<Options["esbuildPlugins"]>[number];
type TsupPlugin = NonNullable<Options["plugins"]>[number];

/** The core's objects leave it only through public types and saves. The server's also go to disk and the network. */
const CORE = /^src[/\\](features|learners|math|model|storage|wasm)[/\\]/;

const WASM_TEXT = ["instructions", "locals"].map((part) => join("src", "wasm", `${part}.generated.json`));

/** esbuild lets only one plugin load a file, so this one also applies the build's other `edit` to those that it loads. */
export function shortMemberNames(libraries: readonly string[], edit: (source: string) => string): EsbuildPlugin {
  return {
    name: "short-member-names",
    async setup(build) {
      const { esbuild, initialOptions, onLoad } = build;
      if (!initialOptions.minify) return;
      const dryRun = (plugins: EsbuildPlugin[]) =>
        esbuild.build({
          ...initialOptions,
          external: Object.keys(JSON.parse(readFileSync("package.json", "utf8")).dependencies),
          plugins,
          metafile: true,
          write: false,
        });
      // Renaming reaches into bundled packages too.
      const program = programOf(Object.keys((await dryRun([])).metafile.inputs));
      const sources: Sources = { program, libraries, isRenamable: (file) => CORE.test(relative(".", file)) };
      const own = new OwnMembers(sources);
      const markOwn: EsbuildPlugin = {
        name: "own-members",
        setup: ({ onLoad }) =>
          onLoad({ filter: /\.ts$/ }, ({ path }) => ({ contents: edit(own.rewrite(path)), loader: "ts" })),
      };
      markOwn.setup(build);

      const names = [...new Set([...internalNames(sources), ...own.names])];
      const { outputFiles } = await dryRun([markOwn]);
      const uses = outputFiles.flatMap(({ path, text }) => (path.endsWith(".js") ? propertyNames(text) : []));
      const shapes = objectShapes(program, (member) => own.nameOf(member));
      const shortNames = chooseShortNames(names, uses, shapes);
      initialOptions.mangleProps = new RegExp(`^(${names.join("|").replaceAll("$", "\\$")})$`);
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
      compress: {
        passes: 3,
        hoist_funs: true,
        inline: false,
        reduce_funcs: false,
        comparisons: false,
        lhs_constants: false,
      },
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
