import type { FastifyError, FastifyReply, FastifyRequest, FastifySchemaValidationError } from "fastify";
import { describe } from "../../features/refusal.js";
import { RowError } from "../../features/row.js";
import type { Log } from "../log.js";
import { type Failure, ServiceError } from "../service.js";

/** A refusal by the HTTP layer itself. */
export class HttpError extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly place: { row?: number; field?: string } = {},
  ) {
    super(message);
  }
}

const STATUSES: Record<Failure, number> = {
  invalid: 400,
  "not-found": 404,
  conflict: 409,
  busy: 429,
  unavailable: 503,
  storage: 507,
};

export function errorHandler(log: Log): (error: Error, request: FastifyRequest, reply: FastifyReply) => void {
  return (error, request, reply) => {
    const { status, message, place } = toHttpError(error, request);
    const details = { method: request.method, route: request.routeOptions.url, status };
    // Messages may quote what was sent, so the log has only those of the server's own troubles.
    if (status < 500) log("info", "refused", details);
    else if (error instanceof ServiceError) log("error", "failed", { ...details, cause: message });
    else log("error", "failed", { ...details, cause: error.name, stack: framesOf(error) });
    if (status === 429 || status === 503) reply.header("retry-after", "1");
    if (status === 401) reply.header("www-authenticate", "Bearer");
    // Fastify would close the connection, and a caller that is still sending would see that instead of the reply.
    if (status === 413) reply.header("connection", "keep-alive");
    reply.code(status).send({ error: { message, ...place } });
  };
}

function toHttpError(error: Error, request: FastifyRequest): HttpError {
  if (error instanceof HttpError) return error;
  if (error instanceof RowError) return new HttpError(400, error.message, { row: error.row, field: error.field });
  if (error instanceof ServiceError) return new HttpError(STATUSES[error.failure], error.message);
  const { statusCode = 500 } = error as FastifyError;
  const { bodyLimit, schema } = request.routeOptions;
  if (statusCode === 413) return new HttpError(413, `the body is over the limit of ${bodyLimit} bytes`);
  if (statusCode === 415) return new HttpError(415, `Content-Type must be ${schema?.consumes ?? "application/json"}`);
  return statusCode < 500
    ? new HttpError(statusCode, error.message)
    : new HttpError(500, "an internal error; see the log");
}

function framesOf({ stack = "", message }: Error): string[] | null {
  return stack.replace(message, "").match(/(?<=^ {4}at ).*/gm);
}

/** Words the first thing that a schema found wrong. */
export function schemaError([found]: FastifySchemaValidationError[], part: string): HttpError {
  const { instancePath, keyword, params, message } = found;
  const subject =
    instancePath === ""
      ? `the ${part}`
      : instancePath
          .slice(1)
          .replace(/\/(\d+)/, "[$1]")
          .replaceAll("/", ".");
  if (keyword === "maxItems") return new HttpError(413, `${subject} is over the limit of ${params.limit} in a request`);
  if (keyword === "additionalProperties") {
    return new HttpError(400, `${subject} has the unknown key ${describe(params.additionalProperty)}`);
  }
  const row = /^\/\w+\/(\d+)$/.exec(instancePath)?.[1];
  const choices = keyword === "enum" ? params.allowedValues : keyword === "type" ? params.type : undefined;
  const fault = choices === undefined ? message : `must be ${[choices].flat().join(" or ")}`;
  return new HttpError(400, `${subject} ${fault}`, { row: row === undefined ? undefined : Number(row) });
}
