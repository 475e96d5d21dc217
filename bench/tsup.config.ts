import { defineConfig, type Options } from "tsup";
import published from "../tsup.config.js";

const PROGRAMS = [
  "events",
  "events/footprint",
  "learners",
  "memory",
  "papers",
  "peers",
  "quality",
  "peers/drivers/bayes",
  "speed/ours",
  "speed/parse-only",
];

const common: Options = { ...(published as Options), format: "esm", dts: false, clean: false, silent: true };

// Whatever is timed is bundled as the package is. Under tsx, each closure is wrapped to keep its name, which is slow.
export default defineConfig([
  { ...common, outDir: "build/package" },
  {
    ...common,
    // As deep as bench/peers, so that a path from `import.meta.url` holds in both.
    outDir: "build/bench",
    entry: Object.fromEntries(PROGRAMS.map((path) => [path.replace(/.*\//, ""), `bench/${path}.ts`])),
    splitting: false,
  },
]);
