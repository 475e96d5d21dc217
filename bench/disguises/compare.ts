import { createModels, type LearnerFlags } from "../../src/cli/flags/learner-flags.js";
import type { Classifier } from "../../src/index.js";
import { mean } from "../events/measures.js";
import { chosenStreams, type StreamFlags } from "../stream-flags.js";
import { peerScores, TEXT_PEERS } from "./peers.js";
import { type Column, printTable } from "./report.js";
import { DISGUISES } from "./rewrites.js";
import { recallsOf, type Trial, trialOf } from "./trial.js";

export interface DisguiseFlags extends LearnerFlags, StreamFlags {
  seeds: number;
  peers: boolean;
}

const SPAM_STREAMS = ["sms", "spamassassin", "enron"];

function runOurs(model: Classifier, trial: Trial): Column {
  const rowsOf = (texts: readonly string[]) => texts.map((text) => ({ text }));
  model.learnMany(rowsOf(trial.learned), trial.labels);
  model.flush();
  const scores = Float64Array.from(model.predictMany(rowsOf(trial.scored)), ({ probabilities }) => probabilities.spam);
  const tool = model.options.learner;
  model.dispose();
  return { tool, recalls: recallsOf(trial, scores) };
}

export async function compareDisguises(flags: DisguiseFlags): Promise<void> {
  for (const load of chosenStreams({ data: flags.data, stream: flags.stream ?? SPAM_STREAMS })) {
    const stream = await load();
    const trial = trialOf(stream);
    const runs = Array.from({ length: flags.seeds }, (_, run) =>
      createModels({ chunk: stream.chunk, ...flags, seed: (flags.seed ?? 1) + run }).map((model) =>
        runOurs(model, trial),
      ),
    );
    const ours = runs[0].map(({ tool }, i) => ({
      tool,
      recalls: DISGUISES.map((_, row) => mean(runs.map((run) => run[i].recalls[row]))),
    }));
    const peers = (flags.peers ? TEXT_PEERS : []).map((peer) => ({
      tool: peer.name,
      recalls: recallsOf(trial, peerScores(peer, trial)),
    }));
    printTable(stream.name, trial, ours, peers);
  }
}
