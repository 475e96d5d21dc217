import type { FastifyInstance } from "fastify";
import { prometheusContentType } from "prom-client";
import { type Service, ServiceError } from "../service.js";
import { HttpError } from "./errors.js";
import type { Metrics } from "./metrics.js";
import { BINARY, health, media, refusals } from "./reply-schemas.js";

export function addOperationRoutes(app: FastifyInstance, service: Service, metrics: Metrics): void {
  app.get(
    "/healthz",
    {
      config: { isPublic: true },
      schema: {
        operationId: "health",
        summary: "Check health",
        security: [],
        response: { 200: health, ...refusals(403, 503) },
      },
    },
    () => {
      const problem = service.problem();
      if (problem !== undefined) throw new ServiceError("unavailable", problem);
      return { status: "ok" };
    },
  );

  app.get(
    "/metrics",
    {
      schema: {
        operationId: "metrics",
        summary: "Scrape the metrics",
        response: { 200: media("text/plain", "In Prometheus's text format."), ...refusals(401, 403) },
      },
    },
    async (_request, reply) => reply.type(prometheusContentType).send(await metrics.scrape()),
  );

  app.get(
    "/v1/backup",
    {
      exposeHeadRoute: false,
      schema: {
        operationId: "backup",
        summary: "Copy all that the server holds",
        response: { 200: media(BINARY, "The file models.mdb, as of one moment."), ...refusals(401, 403, 501, 507) },
      },
    },
    async (_request, reply) => {
      if (service.backup === undefined) throw new HttpError(501, "on Kafka, back up the topics");
      const { bytes, stream } = await service.backup();
      return reply.type(BINARY).header("content-length", bytes).header("cache-control", "no-store").send(stream);
    },
  );

  app.get(
    "/openapi.json",
    {
      schema: {
        operationId: "openapi",
        summary: "Describe the API",
        response: { 200: { description: "This document.", type: "object" }, ...refusals(401, 403) },
      },
    },
    () => app.swagger(),
  );
}
