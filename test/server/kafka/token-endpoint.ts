import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { text } from "node:stream/consumers";
import { afterAll } from "vitest";

const servers: Server[] = [];
afterAll(() => {
  for (const server of servers) server.close();
});

/** An OAuth server on loopback. `answer` gives the status and body for a request, by its number from 1. */
export async function tokenEndpoint(answer: (count: number) => [status: number, body: unknown]) {
  const requests: { authorization?: string; body: string }[] = [];
  const server = createServer(async (request, response) => {
    const count = requests.push({ authorization: request.headers.authorization, body: await text(request) });
    const [status, body] = answer(count);
    response.writeHead(status, { connection: "close", location: "/elsewhere" }).end(JSON.stringify(body));
  }).listen(0, "127.0.0.1");
  servers.push(server);
  await once(server, "listening");
  return { url: `http://127.0.0.1:${server.address().port}/token`, requests, server };
}

/** A JSON web token that ends in so many seconds. */
export function unsignedToken(seconds: number): string {
  const parts = [{ alg: "none" }, { sub: "scorer", exp: Math.round(Date.now() / 1000) + seconds }];
  return `${parts.map((part) => Buffer.from(JSON.stringify(part)).toString("base64url")).join(".")}.`;
}
