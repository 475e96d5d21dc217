import { execFile } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer, Server } from "node:net";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { serve } from "../../../src/server/serve.js";
import { resolveSettings } from "../../../src/server/settings.js";
import { CLI, ENVIRONMENT, newDirectory, startServer } from "../running.js";

describe("settings that are refused", () => {
  // So that nothing is bound even if a check is lost.
  beforeEach(() => {
    vi.spyOn(Server.prototype, "listen").mockImplementation(() => expect.unreachable());
  });
  afterEach(() => {
    vi.restoreAllMocks();
    vi.unstubAllEnvs();
  });

  test.each([
    [{ host: "0.0.0.0" }, undefined, undefined, "0.0.0.0 is not a loopback address; set SKEWSTREAM_TOKEN"],
    [{ host: "::" }, undefined, undefined, "not a loopback address"],
    [{ host: "" }, undefined, undefined, 'option "host" must not be empty'],
    [{}, "", undefined, "SKEWSTREAM_TOKEN must be"],
    [{}, "two words", undefined, "SKEWSTREAM_TOKEN must be"],
    [{}, undefined, "a", "restricts nothing"],
    [{}, "a", "a", "restricts nothing"],
    [{ cors: ["https://shop.example/"] }, undefined, undefined, 'option "cors" must list origins'],
    [{ maxbatch: 5 }, undefined, undefined, 'option "maxbatch" is unknown'],
    [{ port: 65_536 }, undefined, undefined, 'option "port" must be'],
  ])("%j with the tokens %j and %j binds nothing and writes nothing", async (options, first, second, message) => {
    vi.stubEnv("SKEWSTREAM_TOKEN", first);
    vi.stubEnv("SKEWSTREAM_PREDICT_TOKEN", second);
    const dir = join(newDirectory(), "models");
    await expect(serve({ dir, port: 0, ...options })).rejects.toThrow(message);
    expect(Server.prototype.listen).not.toHaveBeenCalled();
    expect(existsSync(dir)).toBe(false);
  });

  test.each([
    [undefined, undefined, "c", "SKEWSTREAM_READ_TOKEN restricts nothing"],
    ["a", undefined, "a", "SKEWSTREAM_READ_TOKEN restricts nothing"],
    ["a", "b", "b", "SKEWSTREAM_READ_TOKEN restricts nothing"],
    ["a", "b", "", "SKEWSTREAM_READ_TOKEN must be"],
  ])("the tokens %j and %j with the read token %j bind nothing", async (first, second, third, message) => {
    vi.stubEnv("SKEWSTREAM_TOKEN", first);
    vi.stubEnv("SKEWSTREAM_PREDICT_TOKEN", second);
    vi.stubEnv("SKEWSTREAM_READ_TOKEN", third);
    const dir = join(newDirectory(), "models");
    await expect(serve({ dir, port: 0 })).rejects.toThrow(message);
    expect(Server.prototype.listen).not.toHaveBeenCalled();
    expect(existsSync(dir)).toBe(false);
  });
});

test("a token allows any address", async () => {
  const settings = await resolveSettings({ dir: "models", host: "0.0.0.0" }, { SKEWSTREAM_TOKEN: "a" });
  expect(settings).toMatchObject({ host: "0.0.0.0", token: "a" });
});

test("the command says in one line why it will not listen", async () => {
  // A file for a directory, so that nothing is bound even if the check is lost.
  const dir = join(newDirectory(), "file");
  writeFileSync(dir, "");
  await expect(startServer({ dir, flags: ["--host", "0.0.0.0"] })).rejects.toMatchObject({
    status: 1,
    logs: [expect.stringContaining("set SKEWSTREAM_TOKEN")],
  });
});

test.each([
  ["main.mjs", 'import { serve } from "skewstream/node";'],
  ["main.cjs", 'const { serve } = require("skewstream/node");'],
])("serve() in %s outlives a taken port, learns, and lets go", async (file, load) => {
  const taken = createServer().listen(0, "127.0.0.1").unref();
  await once(taken, "listening");
  const program = `${load}
    (async () => {
      const dir = "models";
      const refusal = await serve({ dir, port: ${taken.address().port} }).catch((error) => error.code);
      const first = await serve({ dir, port: 0 });
      await fetch(first.url + "/v1/models/a", { method: "PUT" });
      const body = JSON.stringify({ rows: ["cheap pills"], labels: ["spam"] });
      await fetch(first.url + "/v1/models/a/learn", { method: "POST", headers: { "content-type": "application/json" }, body });
      await Promise.all([first.close(), first.close()]);
      const second = await serve({ dir, port: 0 });
      const { learned } = await (await fetch(second.url + "/v1/models/a")).json();
      await second.close();
      console.log(refusal, learned);
    })();`;
  const cwd = newDirectory();
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(join(CLI, "../.."), join(cwd, "node_modules/skewstream"), "junction");
  writeFileSync(join(cwd, file), program);
  const { stdout } = await promisify(execFile)(process.execPath, [file], { cwd, env: ENVIRONMENT, timeout: 50_000 });
  taken.close();
  expect(stdout).toBe("EADDRINUSE 1\n");
});
