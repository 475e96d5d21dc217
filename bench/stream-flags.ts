import type { Command } from "commander";
import { DERIVED_NAMES, derivedStreams } from "./derived-streams.js";
import { type LoadedStream, loadStream, readSuite } from "./suite.js";

export interface StreamFlags {
  data?: string;
  derived?: boolean;
  stream?: string[];
}

export function addStreamFlags(command: Command): void {
  command
    .option("--data <dir>", "a folder with a suite.json")
    .option("--derived", `the seeded streams, after the suite's if --data is given: ${DERIVED_NAMES.join(", ")}`)
    .option("--stream <names...>", "only these streams (default: all)");
}

/** Checks the names at once, but loads a stream only when its turn comes. */
export function chosenStreams({ data, derived, stream: names }: StreamFlags): (() => Promise<LoadedStream>)[] {
  const seeded = derived ? DERIVED_NAMES.filter((name) => names?.includes(name) ?? true) : [];
  const others = names?.filter((name) => !seeded.includes(name));
  const suite = derived && data === undefined && !others?.length ? [] : readSuite(data, others);
  return [
    ...suite.map((stream) => async () => ({ ...stream, ...(await loadStream(stream)) })),
    ...seeded.map((name) => async () => derivedStreams([name])[0]),
  ];
}
