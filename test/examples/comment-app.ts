import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { expect, onTestFinished } from "vitest";
import { newDirectory } from "../server/running.js";

/** Runs the comment example until the test ends. */
export async function startApp(folder = newDirectory()) {
  const child = spawn(process.execPath, ["examples/comment-spam.js", folder, "0"], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const closed = once(child, "close");
  const kill = async () => {
    child.kill("SIGKILL");
    await closed;
  };
  onTestFinished(kill);
  const [line] = await once(createInterface(child.stdout), "line");
  const [home, moderation] = line.match(/http:\S+/g);
  const read = async (url) => (await fetch(url)).text();
  /** Gives where a redirect leads, or else the status. */
  const send = async (url, fields) => {
    const { status, headers } = await fetch(url, {
      method: "POST",
      body: new URLSearchParams(fields),
      redirect: "manual",
    });
    return status === 303 ? headers.get("location") : status;
  };
  const post = (text) => send(home, { text });
  /** Posts a comment, and labels it as a moderator. */
  const teach = async (text, label) => {
    await post(text);
    const [, id] = [...(await read(moderation)).matchAll(/name="id"\s+value="(.+?)"/g)].at(-1);
    expect(await send(moderation, { id, label })).toBe(new URL(moderation).pathname);
    return id;
  };
  return { folder, home, moderation, read, send, post, teach, kill };
}
