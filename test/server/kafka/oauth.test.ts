import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { oauthBearer } from "../../../src/server/kafka/broker/oauth.js";
import { resolveKafka } from "../../../src/server/kafka/settings.js";
import { newDirectory } from "../running.js";
import { tokenEndpoint } from "./token-endpoint.js";

afterEach(() => vi.useRealTimers());

/** Resolves to what logs a new client in, and gives the message that it sent. */
async function loginWith(options) {
  const account = { SKEWSTREAM_KAFKA_USERNAME: "scorer", SKEWSTREAM_KAFKA_PASSWORD: "a:b+é" };
  const { sasl } = await resolveKafka({ kafka: "127.0.0.1:9092", kafkaSasl: "oauthbearer", ...options }, account);
  return async () => {
    let sent: Buffer;
    const saslAuthenticate = async ({ request }) => {
      sent = await request.encode();
    };
    await oauthBearer(sasl).authenticationProvider({ saslAuthenticate }).authenticate();
    return sent.subarray(4).toString();
  };
}

const bearing = (token) => `n,,\x01auth=Bearer ${token}\x01\x01`;

test("connections share a token for half its life", async () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  const { url, requests } = await tokenEndpoint((count) => [200, { access_token: `t${count}`, expires_in: 600 }]);
  const login = await loginWith({ kafkaTokenUrl: url, kafkaTokenScope: "read write" });
  expect(await Promise.all([login(), login()])).toEqual([bearing("t1"), bearing("t1")]);
  vi.advanceTimersByTime(299_000);
  expect(await login()).toBe(bearing("t1"));
  vi.advanceTimersByTime(1_000);
  expect(await login()).toBe(bearing("t2"));
  expect(requests[0]).toEqual({
    authorization: `Basic ${btoa("scorer:a%3Ab%2B%C3%A9")}`,
    body: "grant_type=client_credentials&scope=read+write",
  });
});

test.each([
  [401, { error: "invalid_client" }, "status 401, invalid_client"],
  [307, null, "status 307"],
  [200, undefined, 'its reply has no "access_token"'],
])("a reply of %i with %o is named, and the next login asks again", async (status, body, cause) => {
  const { url } = await tokenEndpoint((count) => (count === 1 ? [status, body] : [200, { access_token: "good" }]));
  const login = await loginWith({ kafkaTokenUrl: url });
  await expect(login()).rejects.toThrow(`no OAuth token came from ${url}: ${cause}`);
  expect(await login()).toBe(bearing("good"));
});

test("an endpoint that hangs up is named", async () => {
  const { url, server } = await tokenEndpoint(() => [200, {}]);
  server.removeAllListeners("request").on("request", ({ socket }) => socket.destroy());
  const login = await loginWith({ kafkaTokenUrl: url });
  await expect(login()).rejects.toThrow(`no OAuth token came from ${url}: other side closed`);
});

test("a token file is read at every login, and extensions follow the token", async () => {
  const file = join(newDirectory(), "token");
  const login = await loginWith({ kafkaTokenFile: file, kafkaTokenExtensions: "cluster=c-1, pool=p" });
  await expect(login()).rejects.toThrow(file);
  for (const token of ["first", "second"]) {
    writeFileSync(file, `${token}\n`);
    expect(await login()).toBe(bearing(`${token}\x01cluster=c-1\x01pool=p`));
  }
  writeFileSync(file, "");
  await expect(login()).rejects.toThrow(`${file} must hold one OAuth token`);
});
