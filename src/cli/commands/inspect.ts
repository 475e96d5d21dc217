import type { Command } from "commander";
import { EventClassifier } from "../../events/event-classifier.js";
import { quote, quoteList } from "../../streams/file-error.js";
import { type ColumnRoles, savedRoles } from "../columns/column-roles.js";
import { columnFields, type Model } from "../models/model.js";
import { loadModel } from "../models/model-file.js";
import { printLine } from "../terminal/print.js";
import { count } from "../terminal/results-table.js";

type Entry = [heading: string, text: string];

/** These options have lines of their own. */
const SHOWN_APART = ["learner", "fields", "time", "entities"];

export function addInspectCommand(program: Command): void {
  program
    .command("inspect")
    .description("describe a saved model")
    .argument("<model>", "the model, full or predict-only")
    .option("--json", "print its status, options and metadata as one JSON line")
    .action(inspect);
}

function inspect(path: string, { json }: { json?: boolean }): void {
  const model = loadModel(path);
  if (json) {
    printLine(JSON.stringify({ ...model.status(), options: model.options, metadata: model.metadata }));
    return;
  }
  for (const [heading, text] of describeModel(model, savedRoles(model, path))) {
    if (text !== "") printLine(heading.padEnd(17) + text);
  }
}

function describeModel(model: Model, { label, weight, ignore, delay }: ColumnRoles): Entry[] {
  const status = model.status();
  const { learner, predictOnly, learned, pending, chunks, classes, counts, positive, members, archive, bytes } = status;
  const fields = columnFields(model);
  const { threshold, drift, warnings } = status;
  const options = Object.entries(model.options).filter(([key]) => !SHOWN_APART.includes(key));
  return [
    ["learner", predictOnly ? `${learner} (predict-only)` : learner],
    ["options", options.map(([key, value]) => `${key}=${JSON.stringify(value)}`).join(" ")],
    ...(model instanceof EventClassifier ? describeEvents(model, delay) : []),
    ["rows learned", count(learned) + (pending ? ` (${count(pending)} in a part-filled chunk)` : "")],
    ["chunks", count(chunks)],
    ...classes.map((name, index): Entry => {
      const rows = counts[String(name)];
      const share = `${((100 * rows) / learned).toFixed(1)}%${String(name) === String(positive) ? ", positive" : ""}`;
      return [index === 0 ? "classes" : "", `${quote(String(name))} ${count(rows)} (${share})`];
    }),
    ["threshold", threshold === null ? "" : String(Number(threshold.toPrecision(6)))],
    ["label column", label === undefined ? "" : quote(label)],
    ["weight column", weight === undefined ? "" : quote(weight)],
    ["ignored columns", quoteList(ignore)],
    ...[...new Set(Object.values(fields))].map(
      (kind): Entry => [`${kind} fields`, quoteList(Object.keys(fields).filter((name) => fields[name] === kind))],
    ),
    ["drift events", count(drift.events)],
    ["last drift in", quoteList(drift.last?.fields ?? [])],
    ["members", count(members.length)],
    ["archived rows", count(archive)],
    ["memory", `${count(bytes)} bytes`],
    ...warnings.map((warning): Entry => ["warning", warning]),
  ];
}

function describeEvents(model: EventClassifier, delay: ColumnRoles["delay"]): Entry[] {
  const { time, entities } = model.options;
  const status = model.status();
  const derived = Object.keys(status.fields).length - Object.keys(columnFields(model)).length;
  return [
    ["time column", time === undefined ? "" : quote(time)],
    ["entity columns", entities.map(quote).join(", ")],
    ["label delay", typeof delay === "number" ? `${count(delay)} rows` : (delay ?? "")],
    ["clock", status.time === null ? "not started" : new Date(status.time).toISOString()],
    ["events scored", count(status.scored)],
    ["waiting events", count(status.waiting)],
    ["entities", count(status.entities)],
    ["derived fields", count(derived)],
  ];
}
