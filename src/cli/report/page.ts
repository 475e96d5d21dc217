import { createHash } from "node:crypto";
import { basename } from "node:path";
import { version } from "../../../package.json";
import { SORTED_NOTE } from "../sorted/label-runs.js";
import { decisionNote } from "../terminal/decision-note.js";
import { count, whyUndefined } from "../terminal/results-table.js";
import { driftChart, driftList } from "./drifts.js";
import { Html, html, nameOf, shorten, theClass } from "./html.js";
import { metricCharts } from "./metric-charts.js";
import { probabilityCharts } from "./probability-charts.js";
import type { Run, Setting } from "./run.js";
import { seriesStyle, switches } from "./series.js";
import { sharesChart } from "./shares-chart.js";
import { STYLE } from "./style.js";
import { wrappingStyle } from "./table-layout.js";
import { confusionMatrix, resultsTable, speedTable } from "./tables.js";

/** One page that needs nothing else, and may load nothing else. */
export function reportPage(unordered: readonly Run[], setting: Setting): string {
  const kappaOf = ({ result }: Run) => result.metrics.kappa ?? -1;
  const runs = [...unordered].sort((a, b) => kappaOf(b) - kappaOf(a));
  const [first] = runs;
  const { positive, classes } = first.result;
  const named = setting.positive;
  const focus = positive ?? (named !== undefined && Object.hasOwn(classes, named) ? named : null);
  const many = runs.length > 1;
  // Reports get passed on, and the folders above a file are no part of the result.
  const file = basename(setting.file);
  const results = resultsTable(runs);
  const matrices = runs.map((run) => confusionMatrix(run, focus, runs.length));
  const matrixWidth = Math.max(...matrices.map(({ width }) => width));
  const style = [
    STYLE,
    seriesStyle(runs.length),
    wrappingStyle("results", results.width),
    wrappingStyle("matrix", matrixWidth),
    `.matrices{--column:max(260px,${matrixWidth + 1}ch)}`,
  ].join("");
  const hash = createHash("sha256").update(style).digest("base64");
  const policy = `default-src 'none'; style-src 'sha256-${hash}'; base-uri 'none'; form-action 'none'`;
  const subject = positive === null ? "are unweighted means over classes" : html`describe ${theClass(positive)}`;
  const why = whyUndefined(first.result);
  const protocol =
    setting.time === undefined
      ? "Each chunk was predicted before it was learned."
      : "Each event was scored from the events and labels that had come before it.";
  const byLearner = runs.map(
    (run, i) => html`<figure><h3>${run.result.learner}</h3>${matrices[i].content}${driftList(run)}</figure>`,
  );

  return `${
    html`<!doctype html><html lang="en"><head><meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${new Html(policy)}">
    <meta name="viewport" content="width=device-width,initial-scale=1">
    <title>Evaluation of ${shorten(file)}</title><style>${new Html(style)}</style></head><body><main>
    <h1>Evaluation of ${nameOf(file)}</h1>${facts(first, setting)}
    <h2>Results</h2>
    ${setting.isSorted && html`<p><b>Note:</b> ${SORTED_NOTE}.</p>`}
    <p>${protocol} ${why === undefined ? html`Precision, recall, F1 and the two areas ${subject}.` : `Here ${why}.`}
    ${flaggedNote(first)} ${dailyNote(runs)}
    ${many && "Learners are in order of kappa, and the best of each column is bold."}
    ${decisionNote(runs.map(({ options }) => options)) ?? false}</p>${results.content}
    ${many && switches(runs)}
    <h2>Over time</h2>
    <p>A point covers ${count(first.recording.timeline.spanRows)} rows, and a gap is where a metric is undefined.
    The shaded rows at the start are not scored.
    ${many ? "Press a learner's name above any chart to draw it in colour or in grey." : first.recording.drifts > 0 && "Dashed lines mark drift."}</p>
    <div class="grid">${metricCharts(runs, focus)}${sharesChart(first, focus)}${driftChart(runs)}</div>
    <h2>Probabilities</h2><div class="grid tall">${probabilityCharts(runs, focus)}</div>
    <h2>Confusion and drift, by learner</h2>
    <p>The scored rows of each actual class, counted by what they were predicted as, and shaded by their share.</p>
    <div class="grid matrices">${byLearner}</div>
    <h2>Speed</h2><p>Time in the learner, predicting and learning, without reading the file.
    ${many && "Learners that run together share the warm-up of common code."}</p>${speedTable(runs)}
    <h2>Options</h2>${runs.map(optionsLine)}
    </main><footer><p>Skewstream ${version}</p></footer></body></html>`.markup
  }\n`;
}

function flaggedNote({ result: { positive } }: Run): Html {
  const flagged = positive === null ? "any class but the commonest" : theClass(positive);
  return html`Flagged is the share of rows predicted as ${flagged}.`;
}

function dailyNote(runs: readonly Run[]): Html | false {
  const sheet = runs.find(({ result }) => result.metrics.dailyPrecision !== null)?.sheet;
  const picked = sheet?.dailyClass();
  if (!sheet || !picked) return false;
  return html`The daily figures are for the ${count(sheet.topK)} rows of each UTC day that are most likely to be of
    ${theClass(picked.name)}.`;
}

function optionsLine({ options: { learner, fields, chunkSize, seed, positive, ...own } }: Run): Html {
  // With spaces, so that a line need not break inside a number.
  const spaced = (value: unknown): string => JSON.stringify(value ?? null, null, 1).replace(/\n */g, " ");
  const settings = Object.entries(own).map(([key, value]) => `${key}=${spaced(value)}`);
  return html`<details><summary>${learner}</summary><p>${settings.join(", ")}</p></details>`;
}

function facts({ result }: Run, { labelColumn, ignored, time, entities, chunkSize, delay, seed }: Setting): Html {
  const entries: [term: string, value: Html | string | false][] = [
    ["Rows", count(result.rows)],
    ["Scored", count(result.scored)],
    ["Unlabelled", result.unlabelled > 0 && count(result.unlabelled)],
    ["Classes", count(Object.keys(result.classes).length)],
    [
      "Positive class",
      result.positive === null ? whyUndefined(result) !== undefined && "undefined" : nameOf(result.positive),
    ],
    ["Label column", labelColumn !== undefined && nameOf(labelColumn)],
    ["Time column", time !== undefined && nameOf(time)],
    ["Entities", entities.length > 0 && nameOf(entities.join(", "))],
    ["Ignored", ignored.length > 0 && nameOf(ignored.join(", "))],
    ["Chunk", `${count(chunkSize)} rows`],
    ["Label delay", typeof delay === "string" ? delay : delay > 0 && `${count(delay)} rows`],
    ["Seed", String(seed)],
  ];
  return html`<dl>${entries.map(([term, value]) => value && html`<div><dt>${term}</dt><dd>${value}</dd></div>`)}</dl>`;
}
