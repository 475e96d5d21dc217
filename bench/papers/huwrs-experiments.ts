import { baselines } from "../../src/evaluate/index.js";
import type { Experiment } from "./experiment.js";
import { rareStreams } from "./rare-streams.js";
import type { Loader } from "./sources.js";

export function huwrsExperiments(load: Loader): Experiment[] {
  const huwrsIp = { learner: "huwrs-ip" };
  const onRare = { streams: rareStreams(load), metrics: ["rocAuc"], tableRows: "streams" } as const;
  return [
    {
      ...onRare,
      name: "huwrs-ip",
      title: "HUWRS.IP and its opponents",
      contenders: {
        "huwrs-ip": huwrsIp,
        huwrs: { learner: "huwrs" },
        gao: { learner: baselines.gao },
        sera: { learner: baselines.sera },
        "learnpp-nie": { learner: baselines["learnpp-nie"] },
      },
    },
    {
      ...onRare,
      name: "huwrs-ip-ablations",
      title: "HUWRS.IP's parts",
      contenders: {
        "huwrs-ip": huwrsIp,
        "latest rare rows": { ...huwrsIp, selection: "latest" },
        "no classless weight": { ...huwrsIp, classlessWeight: false },
      },
    },
  ];
}
