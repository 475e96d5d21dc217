// Vitest turns each use of an import into a getter call, which slows the learners' loops, and loads some 200 modules
// anew for each test file. So Node runs the sources as one bundle, and each module only points into it.
import { mkdirSync, readdirSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import type { Plugin } from "vitest/config";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const BUNDLE = join(ROOT, "build/test/sources.mjs");

/** These load large packages or run a command, which no other test should pay for. */
const LEFT_OUT = /^(server[/\\]|cli[/\\]|node\.ts$)|\.d\.ts$/;

const UNBUNDLED = "?unbundled";

const options = { absWorkingDir: ROOT, bundle: true, format: "esm", packages: "external", write: false } as const;

/** Writes the bundle, and returns the code that stands in for each module, by path. */
async function bundle() {
  const paths = readdirSync(join(ROOT, "src"), { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(".ts") && !LEFT_OUT.test(path))
    .map((path) => join(ROOT, "src", path))
    .sort();
  // A dry run lists each module's exports.
  const { metafile } = await build({ ...options, entryPoints: paths, splitting: true, outdir: "dry", metafile: true });
  const modules = Object.values(metafile.outputs)
    .filter(({ entryPoint }) => entryPoint)
    .map(({ entryPoint, exports }, index) => ({
      path: join(ROOT, entryPoint),
      names: exports.map((name) => [name, `${name}_${index}`]),
    }));
  const reexport = (pairs, from) =>
    `export { ${pairs.map((pair) => pair.join(" as "))} } from ${JSON.stringify(from)};`;

  const { outputFiles } = await build({
    ...options,
    stdin: { contents: modules.map(({ path, names }) => reexport(names, path)).join("\n"), resolveDir: ROOT },
    target: "es2022",
    outfile: BUNDLE,
    sourcemap: "linked",
    sourcesContent: false,
  });
  mkdirSync(dirname(BUNDLE), { recursive: true });
  for (const { path, contents } of outputFiles) {
    // Another run may be reading it.
    writeFileSync(`${path}.${process.pid}`, contents);
    renameSync(`${path}.${process.pid}`, path);
  }
  return new Map(
    modules.map(({ path, names }) => [
      path,
      reexport(
        names.map((pair) => pair.toReversed()),
        BUNDLE,
      ),
    ]),
  );
}

export function bundledSources(): Plugin {
  let isWatching = false;
  let standIns: ReturnType<typeof bundle> | undefined;
  return {
    name: "bundled-sources",
    enforce: "pre",
    config: () => ({ test: { server: { deps: { external: [/\/build\/test\/sources\.mjs/] } } } }),
    configureVitest({ vitest }) {
      isWatching = vitest.config.watch;
    },
    async resolveId(source, importer) {
      // What an unbundled module imports is unbundled too.
      if (!importer?.endsWith(UNBUNDLED) || !source.startsWith(".")) return;
      const resolved = await this.resolve(source, importer.slice(0, -UNBUNDLED.length));
      return resolved?.id.endsWith(".ts") ? resolved.id + UNBUNDLED : resolved;
    },
    async load(id) {
      // Watching needs the true imports, to know what to run again.
      if (isWatching || !id.startsWith(join(ROOT, "src"))) return;
      standIns ??= bundle();
      return (await standIns).get(id);
    },
  };
}
