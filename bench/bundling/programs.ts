import { basename, resolve } from "node:path";
import { build as esbuild, type Plugin } from "esbuild";
import { build } from "tsup";
import { AS_PUBLISHED } from "./package.js";

/** As deep as bench/peers, so that a path from `import.meta.url` holds in both. */
const PROGRAMS = "build/bench";
const PUBLISHED_ENTRIES = AS_PUBLISHED.entry as Record<string, string>;

const entriesOf = (programs: readonly string[]): Record<string, string> =>
  Object.fromEntries(programs.map((path) => [basename(path), `bench/${path}.ts`]));

const publicEntries: Plugin = {
  name: "public-entries",
  setup({ onResolve }) {
    const sources = Object.entries(PUBLISHED_ENTRIES);
    const names = new Map(sources.map(([name, source]) => [resolve(source.replace(/\.ts$/, ".js")), name]));
    onResolve({ filter: /^\./ }, ({ path, resolveDir }) => {
      const name = names.get(resolve(resolveDir, path));
      return name === undefined ? undefined : { path: `../package/${name}.js`, external: true };
    });
  },
};

/** Where a program imports one of the package's entries, it gets the built one. */
export async function linkToPackage(programs: readonly string[]): Promise<void> {
  await esbuild({
    entryPoints: entriesOf(programs),
    outdir: PROGRAMS,
    bundle: true,
    format: "esm",
    platform: "node",
    target: "es2022",
    packages: "external",
    // As in the package, Parquet's decoders are bundled, and loaded when a file needs them.
    alias: { hyparquet: "./node_modules/hyparquet", hysnappy: "./node_modules/hysnappy" },
    splitting: true,
    plugins: [publicEntries],
  });
}

/** Puts programs and the sources that they import through the package's own build. */
export function bundleWithSources(programs: readonly string[]): Promise<void> {
  // The renaming must see the package's entries, to know which names are public.
  const published = Object.entries(PUBLISHED_ENTRIES).map(([name, source]) => [`package-${name}`, source]);
  const entry = { ...Object.fromEntries(published), ...entriesOf(programs) };
  return build({ ...AS_PUBLISHED, entry, outDir: PROGRAMS, clean: false });
}
