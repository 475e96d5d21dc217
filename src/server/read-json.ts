import { nestsDeeperThan } from "../streams/json/depth.js";
import { SERVER_LIMITS } from "./limits.js";

/** Fatal, since replacing bad bytes would make two ids or classes one. */
export const utf8 = new TextDecoder("utf-8", { fatal: true });

/** For a request's body or a message's value. What it throws gives the cause alone. */
export function readJson(bytes: Uint8Array): unknown {
  const text = utf8.decode(bytes);
  const { jsonDepth } = SERVER_LIMITS;
  if (nestsDeeperThan(text, jsonDepth)) throw new RangeError(`it is nested past the limit of ${jsonDepth} levels`);
  return JSON.parse(text);
}
