import type { Command } from "commander";
import { SERVER_DEFAULTS } from "../../server/limits.js";
import { type ServeOptions, serve } from "../../server/serve.js";
import { parseWholeNumber } from "../flags/learner-flags.js";

const ENVIRONMENT = `
Environment:
  SKEWSTREAM_TOKEN           a bearer token for every route; needed on any address but loopback
  SKEWSTREAM_PREDICT_TOKEN   a second one, for predictions and predict-only snapshots alone
  SKEWSTREAM_READ_TOKEN      a third, for the same but with no ids and no effect on a model
  SKEWSTREAM_KAFKA_USERNAME  for --kafka-sasl; with --kafka-token-url, the client id
  SKEWSTREAM_KAFKA_PASSWORD  for --kafka-sasl; with --kafka-token-url, the client secret`;

export function addServeCommand(program: Command): void {
  const { port, host, maxModels, maxBatch, maxBody, kafkaPrefix, kafkaPartitions } = SERVER_DEFAULTS;
  program
    .command("serve")
    .description("serve models over HTTP, learning as labels arrive")
    .option("--dir <directory>", "where models and labels are kept; needed without --kafka")
    .option("--port <number>", "the port, or 0 for any free one", parseWholeNumber, port)
    .option("--host <address>", "the address to listen on", host)
    .option("--cors <origin>", "let pages from this origin call the server; may be repeated", addOrigin)
    .option("--max-models <count>", "the most models", parseWholeNumber, maxModels)
    .option("--max-batch <rows>", "the most rows in a request", parseWholeNumber, maxBatch)
    .option("--max-body <bytes>", "the largest JSON body", parseWholeNumber, maxBody)
    .option("--threads <count>", "the most threads that learn (default: one a core, up to 8)", parseWholeNumber)
    .option("--kafka <brokers>", "keep them in Kafka, with other replicas: host:port,host:port")
    .option("--kafka-prefix <name>", `starts the names of topics and groups (default: "${kafkaPrefix}")`)
    .option("--kafka-partitions <count>", `of topics that it creates (default: ${kafkaPartitions})`, parseWholeNumber)
    .option("--kafka-tls", "connect over TLS")
    .option("--kafka-ca <file>", "the authorities to trust, as PEM; implies --kafka-tls")
    .option("--kafka-cert <file>", "a client certificate, as PEM; implies --kafka-tls")
    .option("--kafka-key <file>", "its key")
    .option("--kafka-sasl <mechanism>", "log in by plain, scram-sha-256, scram-sha-512 or oauthbearer")
    .option("--kafka-token-url <url>", "for oauthbearer: gives tokens for client credentials")
    .option("--kafka-token-scope <scope>", "the scope to ask it for")
    .option("--kafka-token-file <file>", "for oauthbearer: holds a token, and is read at every login")
    .option("--kafka-token-extensions <list>", "sent with the token: name=value,name=value")
    .addHelpText("after", ENVIRONMENT)
    .action(serveUntilSignal);
}

function addOrigin(origin: string, origins: string[] = []): string[] {
  return [...origins, origin];
}

async function serveUntilSignal(options: ServeOptions): Promise<void> {
  if (options.dir === undefined && options.kafka === undefined) throw new Error("serve needs --dir, or --kafka");
  // Other commands end with their reader, but a server outlives the reader of its log.
  process.stderr.removeAllListeners("error").on("error", () => undefined);
  const signalled = new Promise((resolve) => process.on("SIGTERM", resolve).on("SIGINT", resolve));
  const server = await serve(options);
  await signalled;
  await server.close();
}
