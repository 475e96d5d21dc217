import { readFile } from "node:fs/promises";
import { defineConfig } from "tsup";
import { shortMemberNames, terser } from "./scripts/shrink.js";
import { workerdEntries } from "./scripts/workerd-entries.js";

const libraries = {
  index: "src/index.ts",
  evaluate: "src/evaluate/index.ts",
  events: "src/events/index.ts",
  mail: "src/mail/index.ts",
  node: "src/node.ts",
};

/** The classes that users meet. esbuild's `keepNames` would also wrap every closure, which is large and slow. */
const NAMED_CLASS = /^export class (Classifier|EventClassifier|Evaluation|Scorer|\w+Error)\b.*\{$/gm;
const withClassNames = (source: string): string => source.replace(NAMED_CLASS, '$& static get name() { return "$1"; }');

const SHORT_CONSTANTS = { "Number.NaN": "NaN", "Number.POSITIVE_INFINITY": "Infinity" };

export default defineConfig({
  entry: {
    ...libraries,
    cli: "src/cli/main.ts",
    "reader-worker": "src/cli/threads/reader-worker.ts",
    "lane-worker": "src/cli/threads/lane-worker.ts",
    "learner-worker": "src/server/local/learner-worker.ts",
    "trainer-worker": "src/server/kafka/training/trainer-worker.ts",
    "wasm-workerd": "src/wasm/workerd.ts",
    // No module imports these entries. They give each half of the WASM a chunk, and so gzip tables, of its own.
    "wasm-instructions": "src/wasm/instructions.generated.json",
    "wasm-locals": "src/wasm/locals.generated.json",
  },
  format: ["esm", "cjs"],
  target: "es2022",
  // The entries share chunks, so that they share one WASM instance and one Classifier class.
  splitting: true,
  // Every entry then reaches all of the core, whose code stays one chunk: a page fetches it sooner, and it gzips smaller.
  inject: [libraries.index],
  dts: {
    entry: libraries,
    // Users have neither valibot nor, perhaps, a `lib` with Symbol.dispose.
    resolve: ["valibot"],
    banner: '/// <reference lib="esnext.disposable" />',
    // `npm run typecheck` does that.
    compilerOptions: { noCheck: true },
  },
  clean: true,
  esbuildOptions(options, { format }) {
    // A page loads the ES modules as they are.
    if (format === "esm") Object.assign(options, { minify: true, sourcemap: "external", define: SHORT_CONSTANTS });
  },
  esbuildPlugins: [
    shortMemberNames(Object.values(libraries), withClassNames),
    {
      name: "class-names",
      setup(build) {
        build.onLoad({ filter: /\.ts$/ }, async ({ path }) => ({
          contents: withClassNames(await readFile(path, "utf8")),
          loader: "ts",
        }));
      },
    },
  ],
  plugins: [
    terser,
    workerdEntries,
    {
      // Not tsup's `shims`, which reach every entry, the core included.
      name: "import-meta-url",
      renderChunk(code) {
        if (this.format !== "cjs") return;
        return { code: code.replaceAll("import.meta.url", 'require("node:url").pathToFileURL(__filename)') };
      },
    },
  ],
});
