import { once } from "node:events";
import { createServer } from "node:net";
import { expect, test } from "vitest";
import { resolveSettings } from "../../../src/server/settings.js";
import { startServer } from "../running.js";

const kafka = "127.0.0.1:9092";
const oauth = { kafka, kafkaSasl: "oauthbearer" };
const kafkaTokenUrl = "https://127.0.0.1/token";

test.each([
  [{ kafka: "localhost" }, 'option "kafka" must list brokers as "host:port,host:port"'],
  [{ kafka, kafkaPrefix: "a b" }, 'option "kafkaPrefix" must be'],
  [{ kafka, kafkaSasl: "gssapi" }, 'option "kafkaSasl" must be'],
  [{ kafka, kafkaSasl: "plain" }, "SASL needs SKEWSTREAM_KAFKA_USERNAME"],
  [oauth, 'needs one of the options "kafkaTokenUrl" and "kafkaTokenFile"'],
  [{ ...oauth, kafkaTokenUrl, kafkaTokenFile: "token" }, "needs one of the options"],
  [{ ...oauth, kafkaTokenUrl }, "SASL needs SKEWSTREAM_KAFKA_USERNAME"],
  [{ ...oauth, kafkaTokenUrl: "token" }, 'option "kafkaTokenUrl" must be an http or https URL'],
  [{ ...oauth, kafkaTokenUrl: "https://id:secret@127.0.0.1/" }, "with no user or password"],
  [
    { ...oauth, kafkaTokenFile: "token", kafkaTokenScope: "kafka" },
    '"kafkaTokenScope" needs the option "kafkaTokenUrl"',
  ],
  [{ ...oauth, kafkaTokenExtensions: "pool" }, 'option "kafkaTokenExtensions" must be as "name=value,name=value"'],
  [{ kafka, kafkaTokenFile: "token" }, 'option "kafkaTokenFile" needs "kafkaSasl" to be "oauthbearer"'],
  [{ kafka, kafkaCert: "cert.pem" }, '"kafkaCert" and "kafkaKey" go together'],
  [{ kafka, kafkaCa: "absent.pem" }, "absent.pem"],
  [{ dir: "models", kafkaTls: true }, 'option "kafkaTls" needs the option "kafka"'],
])("%o is refused", async (options, cause) => {
  await expect(resolveSettings(options, {})).rejects.toThrow(cause);
});

test("with no broker at the address, the start ends with one line", async () => {
  const listener = createServer((socket) => socket.destroy()).listen(0, "127.0.0.1");
  await once(listener, "listening");
  const address = `127.0.0.1:${listener.address().port}`;
  const { status, logs } = await startServer({ dir: null, flags: ["--kafka", address] }).catch((error) => error);
  listener.close();
  expect({ status, logs }).toEqual({
    status: 1,
    logs: [expect.stringContaining(`Kafka at ${address} cannot be used`)],
  });
});
