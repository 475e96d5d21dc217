import { defineConfig } from "vitest/config";
import { bundledSources } from "./test/bundled-sources.js";

/** These need more than Node: a browser, the registry, Java, or other runtimes. Each is a project with a script of its own. */
const SEPARATE = ["browser", "package", "kafka", "runtimes"];

const timeouts = { testTimeout: 60_000, hookTimeout: 120_000 };

export default defineConfig({
  test: {
    // The default leaves a core idle, which on two is half of them.
    maxWorkers: "100%",
    projects: [
      {
        plugins: [bundledSources()],
        test: {
          name: "node",
          // Learning makes many short-lived objects, and the other cores are busy with other files.
          execArgv: ["--min-semi-space-size=32", "--max-semi-space-size=32", "--single-threaded-gc"],
          // Where this is set, Node parses every certificate as it starts: a third of a short run of the command.
          env: { NODE_EXTRA_CA_CERTS: "" },
          include: ["test/**/*.test.ts"],
          exclude: SEPARATE.map((name) => `test/${name}/**`),
          ...timeouts,
        },
      },
      ...SEPARATE.map((name) => ({
        test: {
          name,
          include: [`test/${name}/**/*.test.ts`],
          // Kafka's concurrent tests mostly wait, and those that run together share its checkpoints.
          maxConcurrency: 8,
          globalSetup: name === "kafka" ? ["test/kafka/setup.ts"] : [],
          ...timeouts,
        },
      })),
    ],
  },
});
