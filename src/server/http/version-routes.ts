import type { FastifyInstance } from "fastify";
import type { Log } from "../log.js";
import type { Service } from "../service.js";
import { modelStatus, modelVersion, refusals, versionList } from "./reply-schemas.js";
import { modelName, type Named, versionName } from "./request-schemas.js";

const PATH = "/v1/models/:name/versions";

export function addVersionRoutes(app: FastifyInstance, service: Service, log: Log): void {
  const refused = refusals(400, 401, 403, 404, 503, 507);

  app.get<Named>(
    PATH,
    {
      schema: {
        operationId: "listVersions",
        summary: "List the earlier states that a model keeps",
        params: modelName,
        response: { 200: versionList, ...refusals(400, 401, 403, 404, 503) },
      },
    },
    async ({ params }) => ({ versions: await service.versions(params.name) }),
  );

  app.post<Named>(
    PATH,
    {
      schema: {
        operationId: "keepVersion",
        summary: "Keep the model as it is now",
        params: modelName,
        response: { 201: { ...modelVersion, description: "It covers every acknowledged label." }, ...refused },
      },
    },
    async ({ params }, reply) => reply.code(201).send(await service.keepVersion(params.name)),
  );

  app.post<{ Params: { name: string; version: string } }>(
    `${PATH}/:version/restore`,
    {
      schema: {
        operationId: "restoreVersion",
        summary: "Go back to a version, and undo the labels since",
        params: versionName,
        response: { 200: modelStatus("It has been restored."), ...refused },
      },
    },
    async ({ params: { name, version } }) => {
      await service.restoreVersion(name, Number(version));
      log("info", "model restored", { model: name, version: Number(version) });
      return service.status(name);
    },
  );
}
