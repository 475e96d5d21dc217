import { LEARNING_RIVALS, type Peer, PREDICTING_RIVAL } from "../peers/catalogue.js";
import { readDoubles, runDriver, runProgram, type Workspace } from "../peers/driver.js";
import { node } from "../peers/toolchains.js";
import type { Stream } from "../suite.js";
import { THIS_BUILD } from "./job.js";
import type { OurJob, OurRates } from "./ours.js";
import { LOOP_SECONDS, type Settings, WARM_UP_SECONDS } from "./rules.js";

/** One run of each tool on one kind of work, in rows a second. */
export interface Timing {
  readonly work: string;
  readonly stream: string;
  readonly ours: number;
  readonly unobserved?: number;
  readonly before?: number;
  readonly peers: Readonly<Record<string, number>>;
}

const KINDS: Record<Stream["kind"], string> = { table: "tables", words: "word vectors", text: "text" };

function timeOurs(job: OurJob): OurRates {
  return JSON.parse(runProgram([...node.command("ours.ts"), JSON.stringify(job)]));
}

function timePeer(peer: Peer, workspace: Workspace, cap: number, warmUp: number): number {
  runDriver(peer, workspace, cap, warmUp);
  return readDoubles(workspace.folder, "rate.f64")[0];
}

export function timeLearning(stream: Stream, workspace: Workspace, { cap, before }: Settings): Timing[] {
  const rows = workspace.labels.indices.length;
  const rivals = LEARNING_RIVALS.filter(({ kinds }) => kinds.includes(stream.kind));
  const peers = Object.fromEntries(rivals.map((peer) => [peer.name, timePeer(peer, workspace, cap, WARM_UP_SECONDS)]));
  return (stream.kind === "text" ? ["linear", "auto"] : ["auto"]).flatMap((learner) => {
    const job: OurJob = { build: THIS_BUILD, stream, rows, learner, work: "observing", folder: workspace.folder };
    const now = timeOurs(job);
    const earlier = before === undefined ? {} : timeOurs({ ...job, build: before });
    const cold = stream.kind === "table" ? timeOurs({ ...job, work: "not observing" }).cold : undefined;
    const unobserved = { cold, warm: now.warmUnobserved };
    return (["cold", "warm"] as const).flatMap((state) => {
      const ours = now[state];
      const work = `\`${learner}\` on ${KINDS[stream.kind]}, ${state === "cold" ? "new process" : "warm"}`;
      if (ours === undefined) return [];
      return { work, stream: stream.name, ours, unobserved: unobserved[state], before: earlier[state], peers };
    });
  });
}

export function timeColumns(stream: Stream, workspace: Workspace, { before }: Settings): Timing {
  const rows = workspace.labels.indices.length;
  const time = (build: string): number =>
    timeOurs({ build, stream, rows, learner: "auto", work: "columns", folder: workspace.folder }).columns ?? Number.NaN;
  return {
    work: "`predictColumns`",
    stream: stream.name,
    ours: time(THIS_BUILD),
    before: before === undefined ? undefined : time(before),
    peers: { [PREDICTING_RIVAL.name]: timePeer(PREDICTING_RIVAL, workspace, LOOP_SECONDS, LOOP_SECONDS) },
  };
}
