import { admit, type Candidate, isEventModel } from "../entrants.js";
import { ChunkProtocol } from "./chunk-protocol.js";
import type { Protocol, ProtocolOptions } from "./protocol.js";
import { ReplayProtocol } from "./replay-protocol.js";

/** The protocol for each learner. `optionsOf` takes a learner's place in the list. */
export function startProtocols(
  learners: readonly Candidate[],
  chunkSize: number | undefined,
  optionsOf: (place: number) => ProtocolOptions,
): Protocol[] {
  const entrants = admit(learners, chunkSize);
  const chunked = entrants.map((entrant, place) =>
    isEventModel(entrant) ? undefined : new ChunkProtocol(entrant, optionsOf(place)),
  );
  // A model of events could be scored sooner than the learners beside it, but their figures would then not compare.
  const scoredFrom = chunked.find((protocol) => protocol !== undefined)?.scoredFrom ?? 0;
  return entrants.map((entrant, place) =>
    isEventModel(entrant) ? new ReplayProtocol(entrant, optionsOf(place), scoredFrom) : (chunked[place] as Protocol),
  );
}
