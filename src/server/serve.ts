import { type Log, logToStandardError } from "./log.js";
import type { Service } from "./service.js";
import { resolveSettings, type ServeOptions, type Settings } from "./settings.js";

export type { ServeOptions };

export interface RunningServer {
  readonly url: string;
  /** Answers the requests in flight, learns what is acknowledged, and lets go of the directory or the brokers. */
  close(): Promise<void>;
}

/**
 * Serves the models of a directory, or of Kafka, over HTTP. Tokens come from the environment.
 * If a learning thread dies, the server closes and sets `process.exitCode`, so that a supervisor restarts it.
 */
export async function serve(options: ServeOptions): Promise<RunningServer> {
  const settings = await resolveSettings(options, process.env);
  // Loaded only now, so that those who only read files do without fastify.
  const { listen } = await import("./http/app.js");

  // Held back, so that the first line either gives the address or says why there is none.
  let held: Parameters<Log>[] | undefined = [];
  const log: Log = (...line) => (held === undefined ? logToStandardError(...line) : void held.push(line));
  let onFatal: (error: Error) => void;
  const crashed = new Promise<Error>((resolve) => {
    onFatal = resolve;
  });

  const service = await openService(settings, log, (error) => onFatal(error));
  const { url, drain } = await listen(service, settings, log).catch(async (error: Error) => {
    await service.close();
    throw error;
  });
  logToStandardError("info", "listening", { url, models: service.list().length });
  for (const line of held) logToStandardError(...line);
  held = undefined;

  const stop = async (): Promise<void> => {
    log("info", "stopping");
    await drain();
    await service.close();
    log("info", "stopped");
  };
  let stopped: Promise<void> | undefined;
  const close = (): Promise<void> => (stopped ??= stop());
  crashed.then(({ message }) => {
    log("error", "the learning thread has died; restart the server", { cause: message });
    process.exitCode = 1;
    return close();
  });
  return { url, close };
}

/** Each kind of storage is loaded only if it is used. */
async function openService(
  { dir, kafka, maxModels, threads }: Settings,
  log: Log,
  fatal: (error: Error) => void,
): Promise<Service> {
  if (kafka === undefined) {
    const { openLocalService } = await import("./local/local-service.js");
    return openLocalService({ dir: dir as string, maxModels, threads, warn: (message) => log("warn", message), fatal });
  }
  if (dir !== undefined) log("warn", "with Kafka, the directory is neither read nor written");
  const { openKafkaService } = await import("./kafka/serving/kafka-service.js");
  return openKafkaService({ settings: kafka, maxModels, log, fatal });
}
