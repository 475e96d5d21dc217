import { parseArgs } from "node:util";
import { measureHistory } from "./server/history.js";
import { measureLatency, measureNeighbours } from "./server/latency.js";
import { measureLearning } from "./server/learning.js";
import { withEcho, withServer } from "./server/listener.js";
import {
  type Figure,
  historyFigure,
  latencyFigure,
  learningFigure,
  memoryFigure,
  neighbourFigure,
  printReport,
  throughputFigures,
} from "./server/report.js";
import { soak } from "./server/soak.js";
import { measureThroughput } from "./server/throughput.js";
import { FULL_PLAN, type Plan, QUICK_PLAN, trainModel } from "./server/workload.js";
import { loadStream, readSuite, type StreamRows } from "./suite.js";

const { values } = parseArgs({
  options: {
    data: { type: "string" },
    only: { type: "string" },
    quick: { type: "boolean", default: false },
    seconds: { type: "string" },
    soak: { type: "string" },
    "only-soak": { type: "boolean", default: false },
  },
});
const usual = values.quick ? QUICK_PLAN : FULL_PLAN;
const plan: Plan = { ...usual, seconds: Number(values.seconds ?? usual.seconds) };
const minutes = Number(values.soak ?? (values.quick ? 1 / 30 : 10));

let stream: Promise<StreamRows> | undefined;
function credit(): Promise<StreamRows> {
  stream ??= loadStream(readSuite(values.data, ["credit"])[0]);
  return stream;
}
const trained = async (url: string, name = "credit") => trainModel(url, await credit(), name, plan);

/** Each has a new server to itself. */
const FIGURES: Record<string, (server: { url: string; pid: number }) => Promise<Figure[]>> = {
  single: ({ url }) =>
    withEcho(async (echo) => throughputFigures(await measureThroughput(echo.url, await trained(url), plan))),
  history: ({ url }) => withEcho(async (echo) => [historyFigure(await measureHistory(echo.url, url, plan))]),
  latency: async ({ url }) => [latencyFigure(await measureLatency(await trained(url), plan))],
  neighbours: async ({ url }) => [
    neighbourFigure(await measureNeighbours(await trained(url), await trained(url, "other"), plan)),
  ],
  threads: async ({ url }) => [
    learningFigure(await measureLearning(await trained(url), await trained(url, "other"), plan)),
  ],
  memory: async ({ url, pid }) => [memoryFigure(await soak(pid, await trained(url), minutes))],
};

const known = Object.keys(FIGURES);
const chosen = values["only-soak"] ? ["memory"] : (values.only?.split(",") ?? known);
const names = chosen.filter((name) => name !== "memory" || minutes > 0);
if (!names.every((name) => known.includes(name))) throw new Error(`--only takes some of ${known.join(",")}`);
if (!Number.isInteger(plan.seconds) || plan.seconds < 1) throw new Error("--seconds takes a whole number, at least 1");
if (!(minutes >= 0)) throw new Error("--soak takes a number of minutes, or 0 to skip it");
if (names.length === 0) throw new Error("--soak 0 leaves nothing to run");
if (names.includes("memory") && process.platform !== "linux")
  throw new Error("the soak reads Linux's /proc; give --soak 0");
if (names.some((name) => name !== "history")) await credit();

const figures: Figure[] = [];
for (const name of names) figures.push(...(await withServer(FIGURES[name])));
printReport(figures, plan);
