import { setMaxListeners } from "node:events";
import net from "node:net";
import tls from "node:tls";
import kafkajs, {
  type ISocketFactory,
  type Kafka,
  type Producer,
  type ProducerConfig,
  type SASLOptions,
} from "kafkajs";
import type { KafkaSettings } from "../settings.js";
import { addMissingCodecs } from "./codecs.js";
import { mendKafkajs } from "./mends.js";
import { oauthBearer } from "./oauth.js";

// kafkajs is plain JavaScript and has transactions. mends.ts and reader.ts reach inside it, so check both when its pinned
// version changes. @platformatic/kafka 1.35, that client's last line for Node 20, is no replacement: there it reads no
// Zstandard, and it has delivered a message of an aborted transaction.

/** About 2.5 seconds in all, which rides out a change of leader. Past it a job starts again with a new client. */
export const RETRY = { initialRetryTime: 20, multiplier: 2, retries: 7 };

/** Aborting `cut` ends all its connections for good. kafkajs's own disconnect can hang, or be undone by a retry. */
export function createClient(settings: KafkaSettings, cut: AbortSignal): Kafka {
  mendKafkajs();
  addMissingCodecs();
  setMaxListeners(0, cut);
  const socketFactory: ISocketFactory = ({ host, port, onConnect }) => {
    // Node would report a signal that is aborted already, and then connect all the same.
    cut.throwIfAborted();
    const address = { host, port, signal: cut };
    const servername = net.isIP(host) ? undefined : host;
    const socket = settings.tls
      ? tls.connect({ ...address, servername, ...settings.tls }, onConnect)
      : net.connect(address, onConnect);
    return socket.setNoDelay().setKeepAlive(true, 60_000);
  };
  const { sasl } = settings;
  return new kafkajs.Kafka({
    clientId: settings.prefix,
    brokers: settings.brokers,
    // A copy, since kafkajs adds a function to it, which could not then be sent to a thread.
    sasl: sasl?.mechanism === "oauthbearer" ? oauthBearer(sasl) : sasl && ({ ...sasl } as SASLOptions),
    socketFactory,
    connectionTimeout: 5_000,
    requestTimeout: 15_000,
    retry: RETRY,
    // Its lines are not in our format, and every failure that matters is thrown.
    logLevel: kafkajs.logLevel.NOTHING,
  });
}

export async function openProducer(kafka: Kafka, config: ProducerConfig): Promise<Producer> {
  const createPartitioner = kafkajs.Partitioners.DefaultPartitioner;
  const producer = kafka.producer({ createPartitioner, allowAutoTopicCreation: false, ...config });
  await producer.connect();
  return producer;
}

/** kafkajs wraps a failure in those of its retries and batches. */
export function causeOf(error: unknown): string {
  const { cause, errors, message, type } = error as Error & { errors?: unknown[]; type?: string };
  const inner = cause ?? errors?.[0];
  return inner instanceof Error ? causeOf(inner) : message || String(type ?? error);
}
