import type { Command } from "../engine/commands.js";
import { SERVER_LIMITS } from "../limits.js";
import { utf8 } from "../read-json.js";
import { type Id, ServiceError } from "../service.js";

/** A request to learn that is logged as it came, in `save`, for its learning thread to parse. */
export interface Unread {
  readonly type: "unread";
  readonly save: Uint8Array;
  readonly maxBatch: number;
}

const KEYS = ["rows", "labels", "ids", "weights"];

/** It refuses all that the route's schema would, and leaves the wording to that. The machine checks each item. */
export function readRequest({ save, maxBatch }: Unread): Extract<Command, { type: "learn" }> {
  try {
    const request = JSON.parse(utf8.decode(save));
    const { length } = request.labels;
    const isList = ([key, list]: [string, unknown]): boolean =>
      KEYS.includes(key) && Array.isArray(list) && list.length === length;
    const isWhole = "rows" in request && length <= maxBatch && Object.entries(request).every(isList);
    if (isWhole && (request.ids ?? []).every(isId)) return { type: "learn", ...request };
  } catch {
    // It is no JSON, or no object.
  }
  throw new ServiceError("invalid", "the request is malformed");
}

function isId(id: Id): boolean {
  return typeof id === "string" ? id.length > 0 && id.length <= SERVER_LIMITS.idLength : Number.isSafeInteger(id);
}
