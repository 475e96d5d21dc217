import type { FastifyInstance } from "fastify";
import { SERVER_LIMITS } from "../limits.js";
import type { FeedbackRequest, LearnRequest, PredictRequest, Service } from "../service.js";
import { HttpError } from "./errors.js";
import { readBody } from "./json-body.js";
import { feedbackReceipt, predictions, receipt, refusals } from "./reply-schemas.js";
import { batchBodies, modelName, type Named } from "./request-schemas.js";

export function addRowRoutes(app: FastifyInstance, service: Service, maxBatch: number): void {
  const bodies = batchBodies(maxBatch);
  const refused = refusals(400, 401, 403, 404, 413, 415, 429, 503, 507);

  app.post<Named & { Body: PredictRequest }>(
    "/v1/models/:name/predict",
    {
      config: { onlyPredicts: () => true },
      schema: {
        operationId: "predict",
        summary: "Predict rows, and remember those with an id for feedback",
        params: modelName,
        body: bodies.predict,
        response: { 200: predictions, ...refused },
      },
    },
    ({ params, body, mayOnlyRead }) => {
      const { rows, ids, explain, dryRun } = body;
      if (ids !== undefined && mayOnlyRead) throw new HttpError(403, "this token may not send ids");
      if (ids !== undefined && dryRun) throw new HttpError(400, "a dry run remembers nothing, so it takes no ids");
      checkPaired("ids", ids, "rows", rows);
      if (explain && rows.length > SERVER_LIMITS.explainedRows) {
        throw new HttpError(413, `rows is over the limit of ${SERVER_LIMITS.explainedRows} in a request that explains`);
      }
      return service.predict(params.name, mayOnlyRead ? { ...body, dryRun: true } : body);
    },
  );

  app.post<Named & { Body: LearnRequest }>(
    "/v1/models/:name/learn",
    {
      config: { leavesUnread: true },
      // Parsing a long batch would hold up predictions, so it happens here only if the service declines the bytes.
      preValidation: async (request, reply) => {
        if (!Buffer.isBuffer(request.body)) return;
        const taken = await service.learnUnread?.(request.params.name, request.body, maxBatch);
        if (taken !== undefined) return reply.send(taken);
        request.body = readBody(request.body) as LearnRequest;
      },
      schema: {
        operationId: "learn",
        summary: "Learn labelled rows, each id once",
        params: modelName,
        body: bodies.learn,
        response: { 200: receipt, ...refused },
      },
    },
    ({ params, body }) => {
      const { rows, labels, ids, weights } = body;
      checkPaired("weights", weights, "rows", rows);
      checkPaired("labels", labels, "rows", rows);
      checkPaired("ids", ids, "rows", rows);
      return service.learn(params.name, body);
    },
  );

  app.post<Named & { Body: FeedbackRequest }>(
    "/v1/models/:name/feedback",
    {
      schema: {
        operationId: "feedback",
        summary: "Label remembered rows",
        params: modelName,
        body: bodies.feedback,
        response: { 200: feedbackReceipt, ...refused },
      },
    },
    ({ params, body }) => {
      const { ids, labels, weights } = body;
      checkPaired("weights", weights, "ids", ids);
      checkPaired("labels", labels, "ids", ids);
      return service.feedback(params.name, body);
    },
  );
}

type List = readonly unknown[];

function checkPaired(name: string, list: List | undefined, otherName: string, other: List): void {
  if (list === undefined || list.length === other.length) return;
  throw new HttpError(400, `${name} and ${otherName} must be of one length, not ${list.length} and ${other.length}`);
}
