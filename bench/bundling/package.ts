import { execFileSync } from "node:child_process";
import { build, type Options } from "tsup";
import { workerdEntries } from "../../scripts/workerd-entries.js";
import published from "../../tsup.config.js";
import { unlessCurrent } from "./stamps.js";

export const PACKAGE = "build/package";
export const AS_PUBLISHED: Options = {
  ...(published as Options),
  config: false,
  format: "esm",
  dts: false,
  silent: true,
  // No benchmark runs in workerd, and that plugin finds its entries by names that `bundleWithSources` changes.
  plugins: (published as Options).plugins?.filter((plugin) => plugin !== workerdEntries) ?? [],
};

const TOOLS = ["scripts", "package-lock.json"];

export function buildWasm(): Promise<void> {
  return unlessCurrent("wasm", ["assembly", "asconfig.json", "src/wasm", ...TOOLS], () =>
    // Standard output is kept for the report.
    execFileSync("npm", ["run", "-s", "build:wasm"], { stdio: ["ignore", process.stderr, process.stderr] }),
  );
}

/** The package's ES modules, as they are published. */
export function buildPackage(): Promise<void> {
  return unlessCurrent("package", ["src", "tsup.config.ts", "tsconfig.json", PACKAGE, ...TOOLS], () =>
    build({ ...AS_PUBLISHED, outDir: PACKAGE }),
  );
}
