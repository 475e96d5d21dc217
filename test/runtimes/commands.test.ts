import { expect, test } from "vitest";
import { installJob } from "./job.js";
import { tool } from "./tools.js";

const { resultOf, inNode } = await installJob();

test.each([
  { name: "node", settings: [], flags: [] },
  { name: "bun", settings: ["DO_NOT_TRACK=1"], flags: ["--no-install"] },
  { name: "deno", settings: ["DENO_NO_UPDATE_CHECK=1"], flags: ["run", "--allow-read=.", "--allow-write=."] },
])("$name gives the results of the Node that runs the tests", async ({ name, settings, flags }) => {
  expect(await resultOf("env", ...settings, tool(name), ...flags)).toEqual(inNode);
});
