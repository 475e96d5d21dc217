import { maxHeaderSize } from "node:http";
import cors from "@fastify/cors";
import swagger from "@fastify/swagger";
import fastify, { type FastifyInstance } from "fastify";
import { SERVER_LIMITS } from "../limits.js";
import type { Log } from "../log.js";
import type { Service } from "../service.js";
import type { Settings } from "../settings.js";
import { accessGuard } from "./access.js";
import { errorHandler, HttpError, schemaError } from "./errors.js";
import { parseJsonBody } from "./json-body.js";
import { Metrics } from "./metrics.js";
import { addModelRoutes } from "./model-routes.js";
import { openApiOptions } from "./openapi.js";
import { addOperationRoutes } from "./operation-routes.js";
import { addRowRoutes } from "./row-routes.js";
import { addSnapshotRoutes } from "./snapshot-routes.js";
import { addVersionRoutes } from "./version-routes.js";

export interface Listener {
  readonly url: string;
  /** Takes no more connections, and resolves once the requests in flight are answered. */
  drain(): Promise<void>;
}

const SWEEP_MILLISECONDS = 50;
const METHODS = ["GET", "HEAD", "POST", "PUT", "DELETE"] as const;

export async function listen(service: Service, settings: Settings, log: Log): Promise<Listener> {
  const app = await createApp(service, settings, log);
  const url = await app.listen({ host: settings.host, port: settings.port });
  return { url, drain: () => drain(app) };
}

async function createApp(service: Service, settings: Settings, log: Log): Promise<FastifyInstance> {
  const onError = errorHandler(log);
  const app = fastify({
    bodyLimit: settings.maxBody,
    requestTimeout: 1000 * SERVER_LIMITS.requestSeconds,
    // The service stays open until the last request is answered.
    return503OnClosing: false,
    // So that a long name is refused by its schema, which states the rule.
    routerOptions: { maxParamLength: maxHeaderSize },
    ajv: { customOptions: { coerceTypes: false, removeAdditional: false, useDefaults: false, allowUnionTypes: true } },
    schemaErrorFormatter: schemaError,
    frameworkErrors: onError,
  });
  // Reply schemas only describe. Serialising by them would coerce labels and drop a class named `__proto__`.
  app.setSerializerCompiler(() => JSON.stringify);
  // Any page may post text/plain to any site, but not JSON.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser("application/json", { parseAs: "buffer" }, parseJsonBody);
  app.setErrorHandler(onError);
  app.decorateRequest("mayOnlyRead", false);
  app.setNotFoundHandler(({ method, url }, reply) => {
    const allowed = METHODS.filter((other) => app.findRoute({ method: other, url }) !== null).join(", ");
    if (allowed === "") throw new HttpError(404, "there is no such route; /openapi.json lists them");
    reply.header("allow", allowed);
    throw new HttpError(405, `this route takes ${allowed}, not ${method}`);
  });

  // Ahead of the guard, since a preflight has no token, and a page must be able to read a refusal.
  if (settings.cors.length > 0) {
    await app.register(cors, {
      origin: [...settings.cors],
      methods: ["GET", "POST", "PUT", "DELETE"],
      exposedHeaders: ["ETag", "Retry-After"],
      strictPreflight: false,
      maxAge: 600,
    });
  }
  await app.register(swagger, openApiOptions(settings.token !== undefined));

  const metrics = new Metrics(service);
  app.addHook("onRequest", accessGuard(settings));
  app.addHook("onResponse", metrics.onResponse);
  addModelRoutes(app, service, log);
  addVersionRoutes(app, service, log);
  addRowRoutes(app, service, settings.maxBatch);
  addOperationRoutes(app, service, metrics);
  await app.register(async (scope) => addSnapshotRoutes(scope, service, log));
  return app;
}

async function drain(app: FastifyInstance): Promise<void> {
  // Node closes only the connections that are idle at first. The rest would be kept alive after their replies.
  const sweep = setInterval(() => app.server.closeIdleConnections(), SWEEP_MILLISECONDS);
  const deadline = setTimeout(() => app.server.closeAllConnections(), 1000 * SERVER_LIMITS.drainSeconds);
  await app.close();
  clearInterval(sweep);
  clearTimeout(deadline);
}
