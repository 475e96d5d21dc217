import type { onResponseHookHandler } from "fastify";
import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import type { KafkaGauges, ModelGauges, Service } from "../service.js";

/** By Prometheus's convention, a name that ends in `_total` is a counter. */
const MODEL_METRICS: Record<Exclude<keyof ModelGauges, "name">, [name: string, help: string]> = {
  predictedRows: ["predicted_rows_total", "Rows predicted."],
  acceptedLabels: ["labels_total", "Labels accepted."],
  lagRows: ["learning_lag_rows", "Acknowledged labels that are not learned yet."],
  remembered: ["remembered_rows", "Rows that wait for feedback."],
  expiredRows: ["expired_rows_total", "Remembered rows that got no feedback in time."],
  evictedRows: ["evicted_rows_total", "Remembered rows that had to make room for newer ones."],
  bytes: ["model_bytes", "The learning model's share of the WASM heap."],
  driftEvents: ["drift_events_total", "Changes found in the stream."],
  precision: ["precision", "Of the positive class, over recent feedback."],
  recall: ["recall", "Of the positive class, over recent feedback."],
  modelVersion: ["model_version", "On Kafka: the version of the latest snapshot."],
};

const KAFKA_METRICS: Record<keyof KafkaGauges, [name: string, help: string, labelNames?: string[]]> = {
  isReachable: ["kafka_up", "1 while a broker answers."],
  deadLetters: ["kafka_dead_letters_total", "Messages that this process refused."],
  labelLag: ["kafka_label_lag", "Messages of the labels topic that this replica's snapshots lack.", ["partition"]],
  labelGaps: [
    "kafka_label_gaps_total",
    "Times that a trainer found the labels topic restored, recreated or cut by retention. Labels may have been lost.",
    ["partition"],
  ],
  eventLag: ["kafka_event_lag", "Events that the scorers have yet to answer.", ["partition"]],
  training: [
    "kafka_training",
    "1 if this process is the trainer of that partition of the labels topic.",
    ["partition"],
  ],
};

const LATENCY_SECONDS = [0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5];

export class Metrics {
  private readonly registry = new Registry();
  private readonly latency = new Histogram({
    name: "skewstream_request_duration_seconds",
    help: "Requests, and the time taken to answer them.",
    labelNames: ["method", "route", "status"],
    buckets: LATENCY_SECONDS,
    registers: [this.registry],
  });
  private readonly byModel = Object.entries(MODEL_METRICS).map(([key, [name, help]]) => {
    return { key: key as keyof typeof MODEL_METRICS, metric: this.register(name, help, ["model"]) };
  });
  private readonly ofKafka: { key: keyof KafkaGauges; metric: Counter | Gauge }[];

  constructor(private readonly service: Service) {
    collectDefaultMetrics({ register: this.registry });
    this.ofKafka = Object.entries(service.kafkaGauges ? KAFKA_METRICS : {}).map(([key, [name, help, labels]]) => {
      return { key: key as keyof KafkaGauges, metric: this.register(name, help, labels) };
    });
  }

  /** By the route's pattern, so that callers cannot add series. */
  readonly onResponse: onResponseHookHandler = (request, reply, done) => {
    const labels = { method: request.method, route: request.routeOptions.url ?? "none", status: reply.statusCode };
    this.latency.observe(labels, reply.elapsedTime / 1000);
    done();
  };

  scrape(): Promise<string> {
    const models = this.service.gauges();
    for (const { key, metric } of this.byModel) {
      metric.reset();
      for (const model of models) if (model[key] !== undefined) metric.inc({ model: model.name }, model[key]);
    }
    const kafka = this.service.kafkaGauges?.();
    for (const { key, metric } of this.ofKafka) {
      const value = kafka?.[key];
      metric.reset();
      if (Array.isArray(value)) for (const [partition, own = 0] of value.entries()) metric.inc({ partition }, own);
      else metric.inc({}, Number(value));
    }
    return this.registry.metrics();
  }

  private register(name: string, help: string, labelNames: string[] = []): Counter | Gauge {
    const settings = { name: `skewstream_${name}`, help, labelNames, registers: [this.registry] };
    return name.endsWith("_total") ? new Counter(settings) : new Gauge(settings);
  }
}
