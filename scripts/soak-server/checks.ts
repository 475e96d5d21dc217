import { deepStrictEqual, ok, strictEqual } from "node:assert/strict";
import { HostedMachine } from "../../src/server/engine/hosted-machine.js";
import type { FeedbackReceipt, ModelStatus } from "../../src/server/service.js";
import type { Client, Payment, Sent } from "./client.js";
import type { Model } from "./models.js";
import type { Target } from "./target.js";

const BATCH = 5_000;

/** Throws unless the model holds what its clients were told that it holds. Resolves to a line that says how much. */
export async function checkModel(target: Target, model: Model, clients: readonly Client[]): Promise<string> {
  const { name } = model;
  const sent = clients.flatMap((client) => client.sent);
  const rows = sent.flatMap((request) => request.rows ?? []);
  const waiting = clients.flatMap((client) => client.waiting).length;
  const labels = await checkCounts(target, name, clients);
  if (model.options.entities !== undefined) {
    const served = HostedMachine.load((await target.send<Uint8Array>("GET", `${name}/snapshot`)).body);
    checkHistory(model, served, replayed(model, sent));
    if (model.gapSeconds === 0) checkCardCounts(name, served, rows);
  }
  // A correction to the label that an id has already is a duplicate, so this shows that each has the right one.
  for (let first = 0; first < labels.length; first += BATCH) {
    const part = labels.slice(first, first + BATCH);
    const request = { ids: part.map(([id]) => id), labels: part.map(([, label]) => label), correct: true };
    const { body } = await target.send<FeedbackReceipt>("POST", `${name}/feedback`, request);
    deepStrictEqual({ name, ...body }, { name, accepted: 0, duplicates: request.ids, unknown: [], corrected: [] });
  }
  for (const client of clients) while (client.waiting.length > 0) await client.feedback(BATCH);
  await checkCounts(target, name, clients);
  const corrections = clients.reduce((total, client) => total + client.corrections, 0);
  return `${name}: ${rows.length} events, ${labels.length} labels, ${corrections} corrections and ${waiting} waiting rows are as acknowledged`;
}

/** Resolves to each labelled id with its label. */
async function checkCounts(target: Target, name: string, clients: readonly Client[]): Promise<[string, string][]> {
  const labels = clients.flatMap((client) => [...client.labels]);
  ok(labels.length > 0, `${name} got no labels between the kills, so the soak shows nothing`);
  const frauds = labels.filter(([, label]) => label === "fraud").length;
  const waiting = clients.flatMap((client) => client.waiting).length;
  const { learned, counts, remembered } = (await target.send<ModelStatus>("GET", name)).body;
  deepStrictEqual(
    { name, learned, frauds: counts.fraud ?? 0, remembered },
    { name, learned: labels.length, frauds, remembered: waiting },
  );
  return labels;
}

/** A machine in this process that gets each acknowledged request once. History does not depend on the learner. */
function replayed({ options }: Model, sent: readonly Sent[]): HostedMachine {
  const hosted = HostedMachine.create({ ...options, learner: "linear" });
  const { machine, checks } = hosted;
  for (const { ids, rows, labels, weights } of sent) {
    const events = checks.events(rows ?? []);
    ids.forEach((id, at) => {
      if (labels === undefined) machine.score(events[at], id);
      else if (rows === undefined) machine.label(id, labels[at], weights?.[at] ?? 1);
      else machine.learn(events[at], id, labels[at], 1);
    });
    machine.collect();
  }
  return hosted;
}

function checkHistory({ name, clients }: Model, served: HostedMachine, expected: HostedMachine): void {
  const [found, wanted] = [served, expected].map(({ machine }) => {
    const { history } = machine.features;
    ok(history !== undefined, `${name} has no history`);
    const { entities, pairs } = history.save().table as Record<"entities" | "pairs", Uint8Array>;
    const stride = entities.length / (history.entityCount + 1);
    const text = (bytes: Uint8Array): string => Buffer.from(bytes).toString("base64");
    const [stream, ...own] = Array.from({ length: history.entityCount + 1 }, (_, at) =>
      text(entities.subarray(at * stride, (at + 1) * stride)),
    );
    // What is shared among clients depends on how they interleaved.
    return clients === 1 ? [stream, text(pairs), ...own] : own.sort();
  });
  strictEqual(found.length, wanted.length, `${name} has ${found.length} records of history, not ${wanted.length}`);
  const known = new Set(wanted);
  const differing = found.filter((record) => !known.has(record)).length;
  strictEqual(differing, 0, `${differing} of the ${found.length} records of ${name}'s history differ from a replay's`);
}

/** Against a plain tally, which shares no code with the server. */
function checkCardCounts(name: string, { machine, checks }: HostedMachine, rows: readonly Payment[]): void {
  const tally = new Map<string, number>();
  for (const { card } of rows) tally.set(card, (tally.get(card) ?? 0) + 1);
  const { features } = machine;
  const feature = features.derivedNames.find((each) => features.describe(each)?.field === "card: events, last year");
  ok(feature !== undefined, `${name} does not count a card's events`);
  const place = features.derivedNames.indexOf(feature);
  for (const [card, count] of tally) {
    const { codes, firstCode } = machine.rowOf(checks.events([{ ...rows[0], card }])[0]);
    const found = Math.round(Number(features.describe(feature, codes[firstCode + place])?.value));
    strictEqual(found, count, `${name} counts ${found} events of card ${card}, which had ${count}`);
  }
}
