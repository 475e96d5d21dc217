import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, realpathSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { extname, join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { onTestFinished } from "vitest";
import { newDirectory } from "../server/running.js";
import { tool } from "./tools.js";

/** The program itself. Its command may be a script that, when killed, would leave it running. */
const WORKERD = createRequire(realpathSync(tool("workerd")))("workerd").default;

const MODULE_KINDS = { ".js": "esModule", ".wasm": "wasm", ".bin": "data" };

/** Returns the folder of files that Wrangler would upload. */
export async function bundleWorker(cwd: string, flags: string[], variables = {}) {
  const outdir = newDirectory();
  const env = {
    ...process.env,
    ...variables,
    XDG_CONFIG_HOME: newDirectory(),
    WRANGLER_SEND_METRICS: "false",
    WRANGLER_SEND_ERROR_REPORTS: "false",
    // The banner asks the registry for a newer version.
    WRANGLER_HIDE_BANNER: "true",
  };
  await promisify(execFile)(tool("wrangler"), ["deploy", "--dry-run", "--outdir", outdir, ...flags], { cwd, env });
  return outdir;
}

/** Serves a bundle on a free loopback port until the test ends, and returns its address. */
export async function startWorker(bundle: string, date: string, flags: string[] = []) {
  // The first module is the main one.
  const modules = Object.entries(MODULE_KINDS).flatMap(([extension, kind]) =>
    readdirSync(bundle)
      .filter((file) => extname(file) === extension)
      .map((file) => `(name = "${file}", ${kind} = embed "${file}")`),
  );
  const config = join(bundle, `${date}.capnp`);
  writeFileSync(
    config,
    `using Workerd = import "/workerd/workerd.capnp";
    const config :Workerd.Config = (
      services = [(name = "main", worker = (
        modules = [${modules}], compatibilityDate = "${date}", compatibilityFlags = ${JSON.stringify(flags)}
      ))],
      sockets = [(name = "http", address = "127.0.0.1:0", http = (), service = "main")]
    );`,
  );
  const child = spawn(WORKERD, ["serve", config, "--control-fd=1"], { stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(child, "exit");
  onTestFinished(async () => {
    child.kill("SIGKILL");
    await exited;
  });
  for await (const line of createInterface({ input: child.stdout })) return `http://127.0.0.1:${JSON.parse(line).port}`;
  throw new Error("workerd did not start");
}
