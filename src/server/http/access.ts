import { hash, timingSafeEqual } from "node:crypto";
import type { FastifyRequest, onRequestHookHandler } from "fastify";
import { isLoopback } from "../loopback.js";
import type { Tokens } from "../settings.js";
import { HttpError } from "./errors.js";

declare module "fastify" {
  interface FastifyContextConfig {
    /** A route that says nothing needs the first token. */
    isPublic?: boolean;
    onlyPredicts?(request: FastifyRequest): boolean;
  }
  interface FastifyRequest {
    /** Whether its token may change nothing. */
    mayOnlyRead: boolean;
  }
}

/** It runs before any body is read. */
export function accessGuard({ token, predictToken, readToken }: Tokens): onRequestHookHandler {
  if (token === undefined) return (request, _reply, done) => done(checkHost(request));
  const full = digest(token);
  const [predicting, reading] = [predictToken, readToken].map((each) => (each === undefined ? each : digest(each)));

  const checkToken = (request: FastifyRequest): HttpError | undefined => {
    const given = digest(/^Bearer +(.*)$/i.exec(request.headers.authorization ?? "")?.[1] ?? "");
    if (timingSafeEqual(given, full)) return undefined;
    const { isPublic, onlyPredicts } = request.routeOptions.config;
    if (isPublic) return undefined;
    request.mayOnlyRead = reading !== undefined && timingSafeEqual(given, reading);
    if (!request.mayOnlyRead && (predicting === undefined || !timingSafeEqual(given, predicting))) {
      return new HttpError(401, 'a valid token is needed, as "Authorization: Bearer TOKEN"');
    }
    if (onlyPredicts?.(request)) return undefined;
    return new HttpError(403, "this token may only predict, and fetch predict-only snapshots");
  };
  return (request, _reply, done) => done(checkToken(request));
}

/** A page whose own name has been pointed at this machine (DNS rebinding) still sends that name. */
function checkHost({ headers }: FastifyRequest): HttpError | undefined {
  if (isLoopback(headers.host ?? "")) return undefined;
  return new HttpError(403, "without SKEWSTREAM_TOKEN, the Host header must be localhost or a loopback address");
}

/** Digests are of one length, so comparing them does not give away a token's. */
function digest(token: string): Buffer {
  return hash("sha256", token, "buffer");
}
