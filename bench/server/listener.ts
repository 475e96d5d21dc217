import { spawn } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

const CLI = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));
const ECHO = fileURLToPath(new URL("./echo.ts", import.meta.url));

export interface Listener {
  readonly url: string;
  readonly pid: number;
  stop(): Promise<void>;
}

export interface Launched {
  /** It fails if the process ends before it logs its address. */
  readonly listening: Promise<Listener>;
  /** Resolves to its exit status, or to the signal that ended it. */
  stop(signal?: NodeJS.Signals): Promise<number | string | null>;
}

/** Runs a server in a Node process of its own. Its warnings and errors are passed on. */
function launch(nodeArguments: readonly string[], tokens: Record<string, string> = {}): Launched {
  // A token in the caller's environment would have every request refused.
  const own = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("SKEWSTREAM_")));
  const env = { ...own, ...tokens };
  const child = spawn(process.execPath, nodeArguments, { env, stdio: ["ignore", "ignore", "pipe"] });
  const closed = new Promise<number | string | null>((resolve) =>
    child.once("close", (status, signal) => resolve(status ?? signal)),
  );
  const stop: Launched["stop"] = (signal) => {
    child.kill(signal);
    return closed;
  };
  const listening = new Promise<Listener>((resolve, reject) => {
    createInterface(child.stderr).on("line", (line) => {
      if (line.includes('"msg":"listening"')) {
        resolve({ url: JSON.parse(line).url, pid: child.pid as number, stop: async () => void (await stop()) });
      } else if (!line.includes('"level":"info"')) console.error(line);
    });
    closed.then(() => reject(new Error(`${nodeArguments.join(" ")} ended before it listened`)));
  });
  return { listening, stop };
}

export function startListener(nodeArguments: readonly string[]): Promise<Listener> {
  return launch(nodeArguments).listening;
}

/** Runs the built `skewstream serve` on a free port. */
export function launchServer(directory: string, tokens?: Record<string, string>): Launched {
  if (!existsSync(CLI)) throw new Error("dist/cli.js is missing; run npm run build");
  return launch([CLI, "serve", "--dir", directory, "--port", "0"], tokens);
}

type Use<Result> = (listener: Listener) => Promise<Result>;

/** The server has a new directory, which goes with it. */
export async function withServer<Result>(use: Use<Result>, tokens?: Record<string, string>): Promise<Result> {
  const directory = mkdtempSync(join(tmpdir(), "skewstream-bench-"));
  try {
    return await during(launchServer(directory, tokens), use);
  } finally {
    rmSync(directory, { recursive: true });
  }
}

export function withEcho<Result>(use: Use<Result>): Promise<Result> {
  return during(launch([...process.execArgv, ECHO]), use);
}

async function during<Result>({ listening, stop }: Launched, use: Use<Result>): Promise<Result> {
  try {
    return await use(await listening);
  } finally {
    await stop();
  }
}
