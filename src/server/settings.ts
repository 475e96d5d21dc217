import { constants } from "node:buffer";
import { lookup } from "node:dns/promises";
import { availableParallelism } from "node:os";
import * as v from "valibot";
import { wholeNumberIn } from "../learners/option-types.js";
import { type KafkaOptions, type KafkaSettings, kafkaOptions, resolveKafka } from "./kafka/settings.js";
import { SERVER_DEFAULTS } from "./limits.js";
import { isLoopback } from "./loopback.js";

export interface ServeOptions extends KafkaOptions {
  /** Where models and labels are kept, unless `kafka` is given. It is created if need be. */
  dir?: string;
  /** Default 8080. With 0, any free one. */
  port?: number;
  /** Default 127.0.0.1. Any address but loopback needs `SKEWSTREAM_TOKEN`. */
  host?: string;
  /** Origins whose pages may call the server. Default none. */
  cors?: readonly string[];
  /** Default 100. */
  maxModels?: number;
  /** Rows in a request. Default 10,000. */
  maxBatch?: number;
  /** Bytes in a JSON body. Default 16 MiB. */
  maxBody?: number;
  /** The most threads that learn, without Kafka. Default: one for each core, up to 8. */
  threads?: number;
}

export interface Tokens {
  readonly token: string | undefined;
  readonly predictToken: string | undefined;
  readonly readToken: string | undefined;
}

export type Settings = Required<Omit<ServeOptions, keyof KafkaOptions | "dir">> &
  Tokens & { readonly dir: string | undefined; readonly kafka: KafkaSettings | undefined };

const text = v.pipe(v.string("must be a string"), v.nonEmpty("must not be empty"));
const origin = v.custom<string>(
  (given) => given === "*" || (typeof given === "string" && /^[a-z][a-z\d+.-]*:\/\/[^\s/A-Z*]+$/.test(given)),
  'must list origins such as "https://example.com", in lower case and with no path',
);

const serveOptions = v.strictObject(
  {
    ...kafkaOptions,
    dir: v.optional(text),
    port: v.optional(wholeNumberIn(0, 65_535), SERVER_DEFAULTS.port),
    host: v.optional(text, SERVER_DEFAULTS.host),
    cors: v.optional(v.array(origin, "must be an array"), []),
    maxModels: v.optional(wholeNumberIn(1, 1_000_000), SERVER_DEFAULTS.maxModels),
    maxBatch: v.optional(wholeNumberIn(1, 1_000_000), SERVER_DEFAULTS.maxBatch),
    maxBody: v.optional(wholeNumberIn(1, constants.MAX_STRING_LENGTH), SERVER_DEFAULTS.maxBody),
    threads: v.optional(wholeNumberIn(1, 64), Math.min(8, availableParallelism())),
  },
  ({ expected }) => (expected === "never" ? "is unknown" : "is needed"),
);

export async function resolveSettings(given: ServeOptions, environment: NodeJS.ProcessEnv): Promise<Settings> {
  const parsed = v.safeParse(serveOptions, { ...given });
  if (!parsed.success) throw new TypeError(`option "${parsed.issues[0].path?.[0].key}" ${parsed.issues[0].message}`);
  const options = parsed.output;
  const kafka = await resolveKafka(options, environment);
  if (options.dir === undefined && kafka === undefined) throw new TypeError('option "dir" is needed, or "kafka"');
  const [token, predictToken, readToken] = ["", "PREDICT_", "READ_"].map((kind) =>
    tokenIn(environment, `SKEWSTREAM_${kind}TOKEN`),
  );
  if (readToken !== undefined && (token === undefined || token === readToken || predictToken === readToken)) {
    throw new Error(
      "SKEWSTREAM_READ_TOKEN restricts nothing unless SKEWSTREAM_TOKEN is set, and the tokens all differ",
    );
  }
  if (predictToken !== undefined && (token === undefined || token === predictToken)) {
    throw new Error("SKEWSTREAM_PREDICT_TOKEN restricts nothing unless SKEWSTREAM_TOKEN is set to another token");
  }
  // The address that is checked is the one that is bound, whatever a name stands for.
  const { address } = await lookup(options.host);
  if (token === undefined && !isLoopback(address)) {
    throw new Error(`${options.host} is not a loopback address; set SKEWSTREAM_TOKEN to listen on it`);
  }
  return { ...options, dir: options.dir, kafka, host: address, token, predictToken, readToken };
}

/** An empty one is refused, since a secret that failed to arrive must not leave the server open. */
function tokenIn(environment: NodeJS.ProcessEnv, name: string): string | undefined {
  const token = environment[name];
  if (token === undefined || /^[!-~]+$/.test(token)) return token;
  throw new Error(`${name} must be one or more printable ASCII characters, with no spaces`);
}
