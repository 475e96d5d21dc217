import type { FastifyRequest } from "fastify";
import { readJson } from "../read-json.js";
import { HttpError } from "./errors.js";

declare module "fastify" {
  interface FastifyRequest {
    /** The body as it was sent. */
    json: string;
  }
}

/** Not fastify's parser, which refuses a field named `__proto__`. `JSON.parse` makes that an ordinary key. */
export function parseJsonBody(
  request: FastifyRequest,
  bytes: Buffer,
  done: (error: Error | null, body?: unknown) => void,
): void {
  let body: unknown;
  try {
    if (bytes.length > 0) ({ text: request.json, value: body } = readJson(bytes));
  } catch (error) {
    done(new HttpError(400, `the body cannot be read as JSON: ${(error as Error).message}`));
    return;
  }
  done(null, body);
}
