import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { withServer } from "../bench/server/listener.js";

// Generates a Python client from a server's /openapi.json, and calls every route with it.
// It needs Python 3.11 or later, and PyPI.

const GENERATOR = "openapi-python-client==0.29.1";
const WALK_THROUGH = fileURLToPath(new URL("./python-client/walk_through.py", import.meta.url));

const directory = mkdtempSync(join(tmpdir(), "skewstream-python-"));
const bin = join(directory, "venv", process.platform === "win32" ? "Scripts" : "bin");
const token = randomUUID();
// The generator looks for its formatter on the path.
const env = { ...process.env, PATH: bin + delimiter + process.env.PATH, PYTHONPATH: directory, TOKEN: token };

function run(command: string, ...words: string[]): void {
  execFileSync(command, words, { cwd: directory, env, stdio: "inherit" });
}

try {
  run(process.env.PYTHON ?? "python3", "-m", "venv", "venv");
  run(join(bin, "python"), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", GENERATOR);
  await withServer(
    async ({ url }) => {
      const reply = await fetch(`${url}/openapi.json`, { headers: { authorization: `Bearer ${token}` } });
      if (!reply.ok) throw new Error(`/openapi.json got ${reply.status}`);
      writeFileSync(join(directory, "openapi.json"), await reply.text());
      const flags = [
        "--path",
        "openapi.json",
        "--meta",
        "none",
        "--output-path",
        "skewstream_client",
        "--fail-on-warning",
      ];
      run(join(bin, "openapi-python-client"), "generate", ...flags);
      run(join(bin, "python"), WALK_THROUGH, url);
    },
    { SKEWSTREAM_TOKEN: token },
  );
} finally {
  rmSync(directory, { recursive: true });
}
