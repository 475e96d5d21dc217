import { readFile } from "node:fs/promises";
import * as v from "valibot";
import { flag, oneOf, wholeNumberIn } from "../../learners/option-types.js";
import { SERVER_DEFAULTS } from "../limits.js";

export interface KafkaOptions {
  /** Brokers, as `"host:port,host:port"`. Models and labels are then kept in Kafka, and not in `dir`. */
  kafka?: string;
  /** Starts the name of every topic, group and transactional id. Default `skewstream`. */
  kafkaPrefix?: string;
  /** Partitions of the topics that are not there yet. Default 8. */
  kafkaPartitions?: number;
  /** Implied by the three files below. */
  kafkaTls?: boolean;
  /** The path of a PEM file of authorities to trust, in place of Node's. */
  kafkaCa?: string;
  /** The path of a PEM client certificate. */
  kafkaCert?: string;
  /** The path of its key. */
  kafkaKey?: string;
  /** Logs in with `SKEWSTREAM_KAFKA_USERNAME` and `SKEWSTREAM_KAFKA_PASSWORD`, or for `oauthbearer` with a token. */
  kafkaSasl?: "plain" | "scram-sha-256" | "scram-sha-512" | "oauthbearer";
  /** Gives OAuth tokens for client credentials, which are those two variables. */
  kafkaTokenUrl?: string;
  /** The scope to ask it for. */
  kafkaTokenScope?: string;
  /** In place of the URL, the path of a file that holds a token. It is read at every login. */
  kafkaTokenFile?: string;
  /** SASL extensions to send with the token, as `"name=value,name=value"`. */
  kafkaTokenExtensions?: string;
}

interface Account {
  readonly username: string;
  readonly password: string;
}

export interface ClientCredentials extends Account {
  readonly url: string;
  readonly scope?: string;
}

export interface TokenLogin {
  readonly mechanism: "oauthbearer";
  readonly source: ClientCredentials | { readonly file: string };
  /** Each is `name=value`. */
  readonly extensions: readonly string[];
}

/** Plain data, since it goes to the training thread too. */
export interface KafkaSettings {
  readonly brokers: string[];
  readonly prefix: string;
  readonly partitions: number;
  readonly tls?: { ca?: string; cert?: string; key?: string };
  readonly sasl?: TokenLogin | (Account & { mechanism: Exclude<KafkaOptions["kafkaSasl"], "oauthbearer" | undefined> });
}

const text = v.string("must be a string");
const BROKER = /^[\w.-]+:\d{1,5}$/;
const EXTENSION = /^(?!auth=)[A-Za-z]+=[ -~]+$/;
const itemsIn = (list: string): string[] => list.split(",").map((item) => item.trim());

/** Errors name the URL, so it must hold no secret. */
function isTokenUrl(given: string): boolean {
  const url = URL.parse(given);
  return url !== null && /^https?:$/.test(url.protocol) && url.username + url.password === "";
}

export const kafkaOptions = {
  kafka: v.optional(
    v.pipe(
      text,
      v.check((list) => itemsIn(list).every((one) => BROKER.test(one)), 'must list brokers as "host:port,host:port"'),
    ),
  ),
  kafkaPrefix: v.optional(
    v.pipe(text, v.regex(/^[\w.-]{1,200}$/, 'must be 1 to 200 letters, digits, "_", "." or "-"')),
  ),
  kafkaPartitions: v.optional(wholeNumberIn(1, 1_000)),
  kafkaTls: v.optional(flag()),
  kafkaCa: v.optional(text),
  kafkaCert: v.optional(text),
  kafkaKey: v.optional(text),
  kafkaSasl: v.optional(oneOf("plain", "scram-sha-256", "scram-sha-512", "oauthbearer")),
  kafkaTokenUrl: v.optional(
    v.pipe(text, v.check(isTokenUrl, "must be an http or https URL, with no user or password")),
  ),
  kafkaTokenScope: v.optional(text),
  kafkaTokenFile: v.optional(text),
  kafkaTokenExtensions: v.optional(
    v.pipe(
      text,
      v.check((list) => itemsIn(list).every((one) => EXTENSION.test(one)), 'must be as "name=value,name=value"'),
    ),
  ),
};

export async function resolveKafka(
  options: KafkaOptions,
  environment: NodeJS.ProcessEnv,
): Promise<KafkaSettings | undefined> {
  if (options.kafka === undefined) {
    const stray = Object.keys(kafkaOptions).find((name) => options[name as keyof KafkaOptions] !== undefined);
    if (stray !== undefined) throw new TypeError(`option "${stray}" needs the option "kafka"`);
    return undefined;
  }
  return {
    brokers: itemsIn(options.kafka),
    prefix: options.kafkaPrefix ?? SERVER_DEFAULTS.kafkaPrefix,
    partitions: options.kafkaPartitions ?? SERVER_DEFAULTS.kafkaPartitions,
    tls: await readTls(options),
    sasl: readLogin(options, environment),
  };
}

async function readTls({ kafkaTls, kafkaCa, kafkaCert, kafkaKey }: KafkaOptions): Promise<KafkaSettings["tls"]> {
  if ((kafkaCert === undefined) !== (kafkaKey === undefined)) {
    throw new TypeError('the options "kafkaCert" and "kafkaKey" go together');
  }
  const paths = [kafkaCa, kafkaCert, kafkaKey];
  if (!kafkaTls && paths.every((path) => path === undefined)) return undefined;
  const [ca, cert, key] = await Promise.all(paths.map((path) => (path === undefined ? path : readFile(path, "utf8"))));
  return { ca, cert, key };
}

function readLogin(options: KafkaOptions, environment: NodeJS.ProcessEnv): KafkaSettings["sasl"] {
  const { kafkaSasl: mechanism, kafkaTokenUrl: url, kafkaTokenScope: scope, kafkaTokenFile: file } = options;
  if (mechanism !== "oauthbearer") {
    const stray = Object.entries(options).find(([name, value]) => name.startsWith("kafkaToken") && value !== undefined);
    if (stray !== undefined) throw new TypeError(`option "${stray[0]}" needs "kafkaSasl" to be "oauthbearer"`);
    return mechanism && { mechanism, ...readAccount(environment) };
  }
  const extensions = options.kafkaTokenExtensions === undefined ? [] : itemsIn(options.kafkaTokenExtensions);
  if (url && !file) return { mechanism, extensions, source: { url, scope, ...readAccount(environment) } };
  if (url || !file) throw new TypeError('"oauthbearer" needs one of the options "kafkaTokenUrl" and "kafkaTokenFile"');
  if (scope !== undefined) throw new TypeError('option "kafkaTokenScope" needs the option "kafkaTokenUrl"');
  return { mechanism, extensions, source: { file } };
}

function readAccount(environment: NodeJS.ProcessEnv): Account {
  const { SKEWSTREAM_KAFKA_USERNAME: username, SKEWSTREAM_KAFKA_PASSWORD: password } = environment;
  if (!username || !password) throw new Error("SASL needs SKEWSTREAM_KAFKA_USERNAME and SKEWSTREAM_KAFKA_PASSWORD");
  return { username, password };
}
