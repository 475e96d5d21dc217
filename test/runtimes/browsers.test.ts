import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { build, preview } from "vite";
import { expect, onTestFinished, test } from "vitest";
import { newDirectory } from "../server/running.js";
import { installJob } from "./job.js";

const { folder, inNode } = await installJob();
await build({ root: folder, logLevel: "error" });
copyFileSync(join(folder, "job.json"), join(folder, "dist/job.json"));

/** Opens the page with the command that `commandFor` gives, and returns what the page posts. */
async function resultIn(commandFor: (url: URL, home: string) => string[]) {
  let report: (result: unknown) => void;
  const posted = new Promise((resolve) => (report = resolve));
  const server = await preview({
    root: folder,
    logLevel: "error",
    preview: {
      host: "127.0.0.1",
      port: 0,
      headers: { "content-security-policy": "script-src 'self' 'wasm-unsafe-eval'" },
    },
    plugins: [
      {
        name: "result",
        configurePreviewServer({ middlewares }) {
          middlewares.use("/result", async (request, response) => {
            report(await json(request));
            response.end();
          });
        },
      },
    ],
  });
  onTestFinished(() => server.close());

  const HOME = newDirectory();
  const [program, ...words] = commandFor(new URL(server.resolvedUrls.local[0]), HOME);
  // A process group of its own, so that its children end with it.
  const browser = spawn(program, words, {
    env: { PATH: process.env.PATH, HOME, TMPDIR: HOME },
    stdio: "ignore",
    detached: true,
  });
  const exited = once(browser, "exit");
  onTestFinished(async () => {
    if (browser.exitCode === null) process.kill(-browser.pid);
    await exited;
  });
  return Promise.race([posted, exited.then(([code]) => ({ error: `${program} ended with ${code}` }))]);
}

test("Firefox gives Node's results", async () => {
  const result = await resultIn(({ href, hostname, port }, profile) => {
    const preferences = {
      "app.normandy.enabled": false,
      "browser.region.update.enabled": false,
      "datareporting.policy.dataSubmissionEnabled": false,
      "network.captive-portal-service.enabled": false,
      "network.connectivity-service.enabled": false,
      "network.dns.disabled": true,
      "network.trr.mode": 5,
      // What else it asks of other hosts goes to the test's server, which is no proxy.
      "network.proxy.type": 1,
      "network.proxy.failover_direct": false,
      "network.proxy.allow_bypass": false,
      "network.proxy.http": hostname,
      "network.proxy.http_port": Number(port),
      "network.proxy.ssl": hostname,
      "network.proxy.ssl_port": Number(port),
    };
    const lines = Object.entries(preferences).map(([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});`);
    writeFileSync(join(profile, "user.js"), lines.join("\n"));
    return [process.env.FIREFOX ?? "firefox-esr", "--headless", "--no-remote", "--profile", profile, href];
  });
  expect(result).toEqual(inNode);
});

test("WebKit gives Node's results", async () => {
  const debianPaths = readdirSync("/usr/lib").map((name) => `/usr/lib/${name}/webkit2gtk-4.1/MiniBrowser`);
  const miniBrowser = process.env.MINIBROWSER ?? debianPaths.find(existsSync);
  if (miniBrowser === undefined) throw new Error("install webkit2gtk-driver, or set MINIBROWSER");
  expect(await resultIn(({ href }) => ["xvfb-run", "--auto-servernum", miniBrowser, href])).toEqual(inNode);
});
