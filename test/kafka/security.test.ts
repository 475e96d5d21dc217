import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { tokenEndpoint, unsignedToken } from "../server/kafka/token-endpoint.js";
import { newDirectory, startServer } from "../server/running.js";
import { shortOrSoak } from "../soak.js";
import { testClientFaults } from "./client-faults.js";
import { batchOf, startBroker } from "./cluster.js";

// One self-signed certificate serves as the authority, the broker's and the client's.
const [cert, key, store] = ["cert.pem", "key.pem", "store.pem"].map((name) => join(newDirectory(), name));
const subject = "-subj /CN=test -addext subjectAltName=IP:127.0.0.1";
const request = `req -x509 -newkey rsa:2048 -nodes -days 1 ${subject}`.split(" ");
execFileSync("openssl", [...request, "-keyout", key, "-out", cert], { stdio: "ignore" });
writeFileSync(store, readFileSync(key, "utf8") + readFileSync(cert, "utf8"));

const LOGIN = { SKEWSTREAM_KAFKA_USERNAME: "scorer", SKEWSTREAM_KAFKA_PASSWORD: "test-password" };
const jaas = (mechanism) => `listener.name.sasl_ssl.${mechanism}.sasl.jaas.config`;
const broker = await startBroker({
  secured: ["SSL", "SASL_SSL"],
  formatFlags: ["--add-scram", "SCRAM-SHA-512=[name=scorer,password=test-password]"],
  properties: {
    "ssl.keystore.type": "PEM",
    "ssl.keystore.location": store,
    "ssl.truststore.type": "PEM",
    "ssl.truststore.location": cert,
    "listener.name.ssl.ssl.client.auth": "required",
    "sasl.enabled.mechanisms": "PLAIN,SCRAM-SHA-512,OAUTHBEARER",
    [jaas("plain")]: 'org.apache.kafka.common.security.plain.PlainLoginModule required user_scorer="test-password";',
    [jaas("scram-sha-512")]: "org.apache.kafka.common.security.scram.ScramLoginModule required;",
    // By default it takes unsigned tokens, and checks their times.
    [jaas("oauthbearer")]:
      'org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule required unsecuredLoginStringClaim_sub="broker";',
    "listener.name.sasl_ssl.oauthbearer.connections.max.reauth.ms": 3_600_000,
  },
});

const endpoint = await tokenEndpoint(() => [200, { access_token: unsignedToken(3_600), expires_in: 3_600 }]);
const expired = join(newDirectory(), "token");
writeFileSync(expired, unsignedToken(-60));
const OAUTH = ["--kafka-sasl", "oauthbearer"];

const start = (protocol, flags, env) =>
  startServer({ dir: null, flags: ["--kafka", broker.address(protocol), "--kafka-partitions", "1", ...flags], env });

test.each([
  ["certificate", "SSL", ["--kafka-cert", cert, "--kafka-key", key]],
  ["plain", "SASL_SSL", ["--kafka-sasl", "plain"]],
  ["scram", "SASL_SSL", ["--kafka-sasl", "scram-sha-512"]],
  ["oauth", "SASL_SSL", [...OAUTH, "--kafka-token-url", endpoint.url, "--kafka-token-extensions", "pool=a"]],
])("a replica learns over TLS, known by %s", async (name, protocol, flags) => {
  const server = await start(protocol, ["--kafka-ca", cert, ...flags], LOGIN);
  await server.request("PUT", `/v1/models/${name}`, { learner: "naive-bayes" });
  await server.request("POST", `/v1/models/${name}/learn`, batchOf(0, 3));
  expect((await server.request("GET", `/v1/models/${name}`)).body.learned).toBe(3);
  expect(await server.stop()).toBe(0);
  expect(server.logs.join()).not.toContain("test-password");
});

test.concurrent.each([
  ["an unknown authority", "SASL_SSL", ["--kafka-tls", "--kafka-sasl", "plain"], /self-signed certificate/],
  ["a wrong password", "SASL_SSL", ["--kafka-ca", cert, "--kafka-sasl", "plain"], /Invalid username or password/],
  [
    "an expired token",
    "SASL_SSL",
    ["--kafka-ca", cert, ...OAUTH, "--kafka-token-file", expired],
    /refused the OAuth token.*invalid_token/,
  ],
  ["no certificate", "SSL", ["--kafka-ca", cert], /cannot be used/],
])("%s ends the start with one line", async (_, protocol, flags, cause) => {
  const { status, logs } = await start(protocol, flags, { ...LOGIN, SKEWSTREAM_KAFKA_PASSWORD: "wrong" }).catch(
    (error) => error,
  );
  expect({ status, logs }).toEqual({ status: 1, logs: [expect.stringMatching(cause)] });
});

test.runIf(shortOrSoak(false, true))(
  "a replica goes on learning while its tokens expire",
  async () => {
    const seconds = 24;
    const brief = await tokenEndpoint(() => [200, { access_token: unsignedToken(seconds), expires_in: seconds }]);
    const flags = ["--kafka-ca", cert, ...OAUTH, "--kafka-token-url", brief.url, "--kafka-prefix", "brief"];
    const server = await start("SASL_SSL", flags, LOGIN);
    await server.request("PUT", "/v1/models/orders", { learner: "naive-bayes" });
    let sent = 0;
    // Each of two threads asks twice in a token's life.
    while (brief.requests.length < 10) {
      expect((await server.request("POST", "/v1/models/orders/learn", batchOf(sent++, 1))).body.accepted).toBe(1);
    }
    expect((await server.request("GET", "/v1/models/orders")).body.learned).toBe(sent);
    expect(server.logs.filter((line) => /"level":"(warn|error)"/.test(line))).toEqual([]);
    expect(await server.stop()).toBe(0);
  },
  180_000,
);

// Here, since they would otherwise need a broker of their own.
testClientFaults(broker);
