import { subtle } from "node:crypto";
import type { FastifyInstance, FastifyRequest } from "fastify";
import { SERVER_LIMITS } from "../limits.js";
import type { Log } from "../log.js";
import type { Service } from "../service.js";
import { HttpError } from "./errors.js";
import { BINARY, media, modelStatus, noBody, refusals } from "./reply-schemas.js";
import { modelName, type Named, snapshotHeaders, snapshotQuery } from "./request-schemas.js";

const PATH = "/v1/models/:name/snapshot";

/** `app` must be a scope of its own, since these routes take another kind of body than the rest. */
export function addSnapshotRoutes(app: FastifyInstance, service: Service, log: Log): void {
  app.removeAllContentTypeParsers();
  app.addContentTypeParser(BINARY, { parseAs: "buffer" }, (_request, bytes, done) => done(null, bytes));

  app.get<Named>(
    PATH,
    {
      config: { onlyPredicts: isPredictOnly },
      schema: {
        operationId: "getSnapshot",
        summary: "Fetch the saved model",
        params: modelName,
        querystring: snapshotQuery,
        headers: snapshotHeaders,
        response: {
          200: media(BINARY, "Bytes for `load`, with an ETag."),
          304: noBody("It still has the ETag in If-None-Match."),
          ...refusals(400, 401, 403, 404, 503),
        },
      },
    },
    async (request, reply) => {
      const bytes = await service.snapshot(request.params.name, isPredictOnly(request));
      // Hashed on another thread, so that predictions do not wait.
      const etag = `"${Buffer.from(await subtle.digest("SHA-256", bytes)).toString("base64url")}"`;
      reply.header("etag", etag).header("cache-control", "private, no-cache");
      const held = request.headers["if-none-match"];
      return held === "*" || held?.includes(etag) ? reply.code(304).send() : reply.type(BINARY).send(bytes);
    },
  );

  app.put<Named & { Body: Buffer | undefined }>(
    PATH,
    {
      bodyLimit: SERVER_LIMITS.snapshotBytes,
      schema: {
        operationId: "putSnapshot",
        summary: "Install a model that was trained elsewhere",
        params: modelName,
        consumes: [BINARY],
        body: { description: "The bytes of a full save." },
        response: {
          200: modelStatus("It replaced what the model had learned."),
          201: modelStatus("It was created."),
          ...refusals(400, 401, 403, 409, 413, 415, 503, 507),
        },
      },
    },
    async ({ params: { name }, body }, reply) => {
      if (body === undefined) throw new HttpError(400, `the body must be a saved model, as ${BINARY}`);
      if (await service.install(name, body)) reply.code(201);
      log("info", "model installed", { model: name });
      return service.status(name);
    },
  );
}

/** The guard and the route ask the same question, so they cannot disagree on which snapshot is meant. */
function isPredictOnly({ query }: FastifyRequest): boolean {
  return (query as { predictOnly?: unknown }).predictOnly === "true";
}
