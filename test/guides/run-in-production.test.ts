import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Classifier } from "../../src/index.js";
import { startServer } from "../server/running.js";
import { openGuide } from "./guide.js";

/** The guide breaks long replies into lines, and curl ends no reply with a line break. */
const joined = (text) => text.replace(/\n */g, "");

/** In the guide, `...` stands for any text. */
function patternOf(shown) {
  const parts = joined(shown).split("...");
  return new RegExp(`^${parts.map((part) => part.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join(".*")}$`);
}

test("the production guide's commands give the replies that it shows", async () => {
  const { cwd, take, shell, withoutNpx } = openGuide("docs/guides/run-in-production.md");
  /** On a free port, and with `exec`, so that a signal reaches the server. */
  function serve() {
    const commands = take("sh").replace(/npx skewstream serve .*/, "exec $& --port 0");
    return startServer({ dir: null, wrapper: ["sh", "-ec", `cd "${cwd}"\n${withoutNpx(commands)}`] });
  }

  let server = await serve();
  const defineApi = take("sh");
  // No proxy and no .curlrc.
  const isolated = `export no_proxy='*' CURL_HOME=.; : > .curlrc\n`;
  const run = (commands) => joined(shell(isolated + defineApi.replace("http://127.0.0.1:8080", server.url) + commands));
  function checkReply() {
    const commands = take("sh");
    expect(run(commands), commands).toMatch(patternOf(take("text")));
  }

  checkReply(); // Create and learn.
  checkReply(); // Upload.
  // On a busy machine predictions may lag their labels, unless a status has been asked for since.
  run("api /v1/models/orders");
  checkReply(); // Score.
  checkReply(); // A bad row.
  checkReply(); // Late labels.
  checkReply(); // Health and metrics.
  expect(run("api /metrics")).toContain('skewstream_labels_total{model="orders"} 9');
  run("api '/v1/models/orders/snapshot?predictOnly=true' -f -o small.model");
  const small = Classifier.load(readFileSync(join(cwd, "small.model")));
  expect(small.status()).toMatchObject({ predictOnly: true, learned: 9 });

  checkReply(); // A bad batch.
  checkReply(); // Undo.
  run(take("sh")); // Back up.
  expect(await server.stop("SIGINT")).toBe(0);

  server = await serve();
  checkReply();
  expect((await server.request("GET", "/v1/models")).status).toBe(401);
  expect(await server.stop()).toBe(0);
});
