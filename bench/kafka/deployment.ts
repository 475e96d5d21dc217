import { fileURLToPath } from "node:url";
import type { Admin } from "kafkajs";
import { Appender } from "../../src/server/kafka/broker/appender.js";
import { createClient } from "../../src/server/kafka/broker/client.js";
import { groupOf } from "../../src/server/kafka/broker/group.js";
import { homeOf, openTopics, type Topics } from "../../src/server/kafka/broker/topics.js";
import { toJson } from "../../src/server/kafka/formats/parse.js";
import type { KafkaSettings } from "../../src/server/kafka/settings.js";
import { type Listener, startListener } from "../server/listener.js";
import { trainModel, type Workload } from "../server/workload.js";
import type { StreamRows } from "../suite.js";

const CLI = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));
const BARE_LOOP = fileURLToPath(new URL("./bare-loop.ts", import.meta.url));
const MODEL = "credit";
/** Rows in a producer's batch, and in a message of labels. */
const BATCH = 200;

/** The topics of one prefix, with a trained model, and no process running. */
export class Deployment {
  private constructor(
    private readonly settings: KafkaSettings,
    private readonly admin: Admin,
    private readonly topics: Topics,
    private readonly workload: Workload,
  ) {}

  static async open(address: string, prefix: string, stream: StreamRows, cut: AbortSignal): Promise<Deployment> {
    const settings = { brokers: [address], prefix, partitions: 8 };
    const server = await serve(settings);
    const workload = await trainModel(server.url, stream).finally(() => server.stop());
    const admin = createClient(settings, cut).admin();
    await admin.connect();
    return new Deployment(settings, admin, await openTopics(admin, settings), workload);
  }

  async addEvents(count: number, remember: boolean): Promise<void> {
    const { events } = this.topics;
    const appender = new Appender(this.settings);
    for (let batch = 0; batch < count / BATCH; batch++) {
      const messages = this.workload.batch(batch, BATCH).rows.map((row, at) => {
        return { value: toJson({ model: MODEL, id: batch * BATCH + at, row, remember: remember && undefined }) };
      });
      await appender.send(events, batch % events.partitions, messages);
    }
    appender.close();
  }

  async addLabels(count: number): Promise<void> {
    const { labels } = this.topics;
    const appender = new Appender(this.settings);
    for (let batch = 0; batch < count / BATCH; batch++) {
      const value = toJson({ type: "learn", ...this.workload.batch(batch, BATCH) });
      await appender.send(labels, homeOf(MODEL, labels), [{ key: MODEL, value }]);
    }
    appender.close();
  }

  /** So that the next process gets every event again. */
  async rewind(): Promise<void> {
    const groupId = groupOf(this.settings, "scorers");
    await this.admin.resetOffsets({ groupId, topic: this.topics.events.name, earliest: true });
  }

  serve(): Promise<Listener> {
    return serve(this.settings);
  }

  startBareLoop(): Promise<Listener> {
    const probabilities = { 0: 0.9876543283462524, 1: 0.012345671653747559 };
    const answer = toJson({ model: MODEL, modelVersion: 100, id: 100_000, label: "0", probabilities });
    return startListener([...process.execArgv, BARE_LOOP, this.settings.brokers[0], this.settings.prefix, answer]);
  }

  async predictions(): Promise<number> {
    const ends = await this.admin.fetchTopicOffsets(this.topics.predictions.name);
    return ends.reduce((total, { high }) => total + Number(high), 0);
  }

  /** The rows of the labels topic that checkpoints cover, if every message is one of `addLabels`'s, and the rest. */
  async labelProgress(): Promise<{ done: number; left: number }> {
    const { labels } = this.topics;
    const home = ({ partition }: { partition: number }): boolean => partition === homeOf(MODEL, labels);
    const end = Number((await this.admin.fetchTopicOffsets(labels.name)).find(home)?.high);
    const groupId = groupOf(this.settings, "trainers");
    const [{ partitions }] = await this.admin.fetchOffsets({ groupId, topics: [labels.name] });
    const covered = Number(partitions.find(home)?.offset);
    return { done: covered * BATCH, left: (end - covered) * BATCH };
  }
}

function serve({ brokers, prefix }: KafkaSettings): Promise<Listener> {
  return startListener([CLI, "serve", "--kafka", brokers[0], "--kafka-prefix", prefix, "--port", "0"]);
}
