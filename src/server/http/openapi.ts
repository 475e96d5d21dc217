import type { SwaggerOptions } from "@fastify/swagger";
import { version } from "../../../package.json";
import { BINARY } from "./reply-schemas.js";
import type { Schema } from "./request-schemas.js";

/** How the routes' schemas become /openapi.json. */
export function openApiOptions(needsToken: boolean): SwaggerOptions {
  return {
    openapi: {
      openapi: "3.1.0",
      info: { title: "Skewstream", version },
      components: { securitySchemes: { token: { type: "http", scheme: "bearer" } } },
      security: needsToken ? [{ token: [] }] : [],
    },
    // A generated client needs this type to send bytes, but a validator would refuse a Buffer by it.
    transform: ({ schema, url }) => {
      const bytes = { ...(schema.body as Schema), type: "string", format: "binary" };
      return { url, schema: schema.consumes?.includes(BINARY) ? { ...schema, body: bytes } : schema };
    },
    transformObject: (given) => ("openapiObject" in given ? withComponents(given.openapiObject) : given.swaggerObject),
  };
}

/** Moves each schema with a title to `components`, so that a generated client has one class for it, of that name. */
function withComponents<Document extends { paths?: object; components?: object }>(document: Document): Document {
  const schemas: Record<string, Schema> = {};
  const paths = JSON.parse(JSON.stringify(document.paths), (_key, value) => {
    if (typeof value?.title !== "string") return value;
    // A description says what it means in this place.
    const { description, ...schema } = value;
    schemas[value.title] = schema;
    return { $ref: `#/components/schemas/${value.title}`, ...(description === undefined ? {} : { description }) };
  });
  return { ...document, paths, components: { ...document.components, schemas } };
}
