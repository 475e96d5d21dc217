import type { FastifyRequest } from "fastify";
import { readJson } from "../read-json.js";
import { HttpError } from "./errors.js";

declare module "fastify" {
  interface FastifyContextConfig {
    /** A long body is left as a Buffer, for the route to read. */
    leavesUnread?: boolean;
  }
}

const SHORTEST_UNREAD = 2 ** 15;

/** Not fastify's parser, which refuses a field named `__proto__`. `JSON.parse` makes that an ordinary key. */
export function parseJsonBody(
  request: FastifyRequest,
  bytes: Buffer,
  done: (error: Error | null, body?: unknown) => void,
): void {
  let body: unknown;
  try {
    body = bytes.length >= SHORTEST_UNREAD && request.routeOptions.config.leavesUnread ? bytes : readBody(bytes);
  } catch (error) {
    done(error as Error);
    return;
  }
  done(null, body);
}

export function readBody(bytes: Buffer): unknown {
  try {
    return bytes.length === 0 ? undefined : readJson(bytes);
  } catch (error) {
    throw new HttpError(400, `the body cannot be read as JSON: ${(error as Error).message}`);
  }
}
