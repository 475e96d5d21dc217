import type { FastifyInstance } from "fastify";
import { LIMITS } from "../../features/limits.js";
import type { Log } from "../log.js";
import type { FeedbackSettings, Service } from "../service.js";
import { HttpError } from "./errors.js";
import { modelList, modelStatus, noBody, refusals } from "./reply-schemas.js";
import { decisionBody, modelName, modelOptions, type Named } from "./request-schemas.js";

const PATH = "/v1/models/:name";

export function addModelRoutes(app: FastifyInstance, service: Service, log: Log): void {
  app.get(
    "/v1/models",
    {
      schema: {
        operationId: "listModels",
        summary: "List the models",
        response: { 200: modelList, ...refusals(401, 403) },
      },
    },
    () => ({ models: service.list() }),
  );

  app.put<Named & { Body: { feedback?: Partial<FeedbackSettings> } }>(
    PATH,
    {
      schema: {
        operationId: "createModel",
        summary: "Create a model",
        params: modelName,
        body: modelOptions,
        response: {
          200: modelStatus("It was there already, with the same options. Any `feedback` replaced its settings."),
          201: modelStatus("It was created."),
          ...refusals(400, 401, 403, 409, 413, 415, 503, 507),
        },
      },
      preValidation: (request, _reply, done) => {
        if (request.body === undefined) request.body = {};
        done();
      },
    },
    async ({ params: { name }, body: { feedback, ...options } }, reply) => {
      // A schema counts code points, but the classifier counts code units.
      if (String(feedback?.defaultLabel).length > LIMITS.nameLength) {
        throw new HttpError(400, `feedback.defaultLabel is over ${LIMITS.nameLength} characters long`);
      }
      if (await service.create(name, options, feedback)) {
        log("info", "model created", { model: name });
        reply.code(201);
      }
      return service.status(name);
    },
  );

  app.get<Named>(
    PATH,
    {
      schema: {
        operationId: "getModel",
        summary: "Get a model's status",
        params: modelName,
        response: { 200: modelStatus("It covers every acknowledged label."), ...refusals(400, 401, 403, 404, 503) },
      },
    },
    ({ params }) => service.status(params.name),
  );

  app.put<Named & { Body: { decision: unknown } }>(
    `${PATH}/decision`,
    {
      schema: {
        operationId: "setDecision",
        summary: "Change how probabilities become a label",
        params: modelName,
        body: decisionBody,
        response: { 200: modelStatus("The rule is in force."), ...refusals(400, 401, 403, 404, 413, 415, 503, 507) },
      },
    },
    async ({ params: { name }, body }) => {
      await service.setDecision(name, body.decision);
      log("info", "decision changed", { model: name });
      return service.status(name);
    },
  );

  app.delete<Named>(
    PATH,
    {
      schema: {
        operationId: "deleteModel",
        summary: "Remove a model, with its remembered rows",
        params: modelName,
        response: { 204: noBody("It was removed."), ...refusals(400, 401, 403, 404, 503, 507) },
      },
    },
    async ({ params: { name } }, reply) => {
      await service.remove(name);
      log("info", "model removed", { model: name });
      return reply.code(204).send();
    },
  );
}
