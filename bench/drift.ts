import { parseArgs } from "node:util";
import { Classifier, type ClassifierOptions, type DriftEvent, type Row } from "../src/index.js";
import { LEARNERS } from "../src/learners/registry.js";
import { Random } from "../src/math/random.js";
import { type GeneratorName, generate as generateNamed } from "../src/streams/generators/generate.js";
import { loadStream, readSuite, type StreamRows } from "./suite.js";

const { values: flags } = parseArgs({
  options: {
    learner: { type: "string", default: LEARNERS[0].name },
    chunk: { type: "string", default: "500" },
    seeds: { type: "string", default: "10" },
    only: { type: "string", default: "" },
    data: { type: "string" },
    stream: { type: "string", multiple: true },
  },
});

/** Rows learned before the unlabelled ones begin. */
const TRAINING = 2_000;
const CHANGE = 5_000;
const CHANGING_ROWS = 10_000;
const STEADY_ROWS = 20_000;

/** Unlabelled: no label comes after training. Late: each comes 2,000 rows after its row was observed. */
const LAGS = { labelled: 0, unlabelled: Number.POSITIVE_INFINITY, "late labels": 2_000 };

interface Draw {
  readonly row: Record<string, number | string | null>;
  readonly position: number;
  readonly changed: boolean;
  readonly random: Random;
  /** What the last row held. */
  readonly previous: Draw["row"];
  label: number;
}

interface Scenario {
  readonly name: string;
  /** The field that should be named first, or null if none should. Without it the stream does not change. */
  readonly moved?: string | null;
  readonly rareShare?: number;
  /** One of the project's generators makes the rows, and `edit` is not used. */
  readonly generator?: GeneratorName;
  /** Labels come sorted by class within each stretch of this many rows, the rare ones first if it is negative. */
  readonly sortedEvery?: number;
  edit?(draw: Draw): void;
}

const normal = (random: Random): number =>
  Math.sqrt(-2 * Math.log(1 - random.fraction())) * Math.cos(2 * Math.PI * random.fraction());

/** Word n is about 1/n as common as the first. */
const words = (random: Random, stem: string, count: number): string =>
  Array.from({ length: count }, () => `${stem}${Math.floor(2_000 ** random.fraction())}`).join(" ");

function shift(size: number, onlyRare = false): (draw: Draw) => void {
  return ({ row, changed, label }) => {
    if (changed && (label === 1 || !onlyRare)) row.x5 = Number(row.x5) + size;
  };
}

/** Edits the rare rows after the change. */
function inRare(edit: (row: Draw["row"]) => Draw["row"]): Scenario["edit"] {
  return ({ row, changed, label }) => {
    if (changed && label === 1) Object.assign(row, edit(row));
  };
}

const RARE_CHANGES: Scenario[] = [
  { name: "shifts by 1.5 sd", moved: "x5", edit: shift(1.5, true) },
  { name: "moves 4 sd further out", moved: "x0", edit: inRare(({ x0 }) => ({ x0: Number(x0) + 4 })) },
  { name: "moves to the other side", moved: "x0", edit: inRare(({ x0 }) => ({ x0: Number(x0) - 3 })) },
  { name: "joins the common class in a field", moved: "x0", edit: inRare(({ x0 }) => ({ x0: Number(x0) - 1.5 })) },
  {
    name: "moves to another field",
    moved: "x5",
    edit: inRare(({ x0, x5 }) => ({ x0: Number(x0) - 1.5, x5: Number(x5) + 3 })),
  },
  {
    name: "changes its words",
    moved: "body",
    edit({ row, changed, label, random }) {
      row.body = `${words(random, "a", 6)} ${words(random, label === 0 ? "a" : changed ? "c" : "b", 6)}`;
    },
  },
  {
    name: "changes its categories",
    moved: "shop",
    edit({ row, changed, label, random }) {
      row.shop = `s${Math.floor(label === 0 ? 20 * random.fraction() : 3 * (random.fraction() + Number(changed)))}`;
    },
  },
  ...(["sea", "hyperplane", "rbf", "stagger"] as const).map((generator) => ({
    name: `in ${generator}`,
    moved: null,
    generator,
  })),
];

const SCENARIOS: Scenario[] = [
  { name: "a field shifts by 2 sd", moved: "x5", edit: shift(2) },
  { name: "a field shifts by 1 sd", moved: "x5", edit: shift(1) },
  { name: "a field shifts by 0.5 sd", moved: "x5", edit: shift(0.5) },
  { name: "a 5% class shifts by 2 sd", moved: "x5", rareShare: 0.05, edit: shift(2, true) },
  {
    name: "1 sd, beside a timestamp",
    moved: "x5",
    edit(draw) {
      draw.row.time = 1.7e12 + 1_000 * draw.position;
      shift(1)(draw);
    },
  },
  {
    name: "a new category takes 30%",
    moved: "country",
    edit({ row, changed, random }) {
      row.country = changed && random.fraction() < 0.3 ? "new" : `c${Math.floor(4 * random.fraction())}`;
    },
  },
  {
    name: "half the words change",
    moved: "body",
    edit({ row, changed, random }) {
      row.body = `${words(random, "a", 6)} ${words(random, changed ? "c" : "b", 6)}`;
    },
  },
  {
    name: "labels flip, no field moves",
    moved: null,
    edit(draw) {
      const { row, random } = draw;
      for (const name of ["x0", "x1"]) row[name] = normal(random);
      draw.label = Number(Number(row.x0) * Number(row.x1) > 0 !== draw.changed);
    },
  },
  ...[0.01, 0.02].flatMap((rareShare) =>
    RARE_CHANGES.map((change) => ({ ...change, name: `a ${100 * rareShare}% class ${change.name}`, rareShare })),
  ),
  { name: "ten numbers" },
  { name: "a 1% class", rareShare: 0.01 },
  { name: "a 1% class in sea", rareShare: 0.01, generator: "sea" },
  { name: "a 1% class with words", rareShare: 0.01, edit: RARE_CHANGES[5].edit },
  { name: "a 1% class, labelled last in each 6,000 rows", rareShare: 0.01, sortedEvery: 6_000 },
  { name: "a 5% class, labelled first in each 2,000 rows", rareShare: 0.05, sortedEvery: -2_000 },
  {
    name: "words, ids, missing values",
    edit({ row, position, random, label }) {
      Object.assign(row, { body: `${words(random, "a", 8)} ${words(random, `t${label}`, 2)}`, id: `r${position}` });
      if (random.fraction() < 0.3) row.x1 = null;
    },
  },
  {
    name: "a timestamp, autocorrelation 0.95",
    edit({ row, position, previous }) {
      for (const name of ["x5", "x6"]) row[name] = 0.95 * Number(previous[name] ?? 0) + 0.31 * Number(row[name]);
      row.time = 1.7e12 + 1_000 * position;
    },
  },
];

/** Ten normal fields, of which three depend on the class. */
function generate(scenario: Scenario, count: number, change: number, random: Random): StreamRows {
  const { edit, generator, rareShare = 0.2 } = scenario;
  const stream: StreamRows = { rows: [], labels: [] };
  if (generator !== undefined) {
    // These two would also drift slowly all the time.
    const still = generator === "hyperplane" || generator === "rbf" ? { speed: 0 } : {};
    const seed = Math.floor(1e6 * random.fraction());
    const batches = [...generateNamed(generator, { rows: count, driftEvery: change, rareShare, seed, ...still })];
    return { rows: batches.flatMap(({ rows }) => rows), labels: batches.flatMap(({ labels }) => labels) };
  }
  let previous: Draw["row"] = {};
  for (let position = 0; position < count; position++) {
    const label = Number(random.fraction() < rareShare);
    const row: Draw["row"] = {};
    for (let field = 0; field < 10; field++) row[`x${field}`] = normal(random) + (field < 3 ? 1.5 * label : 0);
    const draw = { row, position, changed: position >= change, random, previous, label };
    edit?.(draw);
    stream.rows.push(row as Row);
    stream.labels.push(String(draw.label));
    previous = row;
  }
  return stream;
}

function sortedByClass({ rows, labels }: StreamRows, every: number): StreamRows {
  const rank = (row: number): number => 2 * Math.floor(row / Math.abs(every)) + Math.sign(every) * Number(labels[row]);
  const order = [...rows.keys()].sort((a, b) => rank(a) - rank(b));
  return { rows: order.map((row) => rows[row]), labels: order.map((row) => labels[row]) };
}

/** Each event, with the number of rows that had come when it was raised. */
function run(stream: StreamRows, chunkSize: number, lag: number, sortedEvery = 0): (DriftEvent & { at: number })[] {
  const { rows, labels } = sortedEvery === 0 ? stream : sortedByClass(stream, sortedEvery);
  const events: (DriftEvent & { at: number })[] = [];
  let at = 0;
  const onDrift = (event: DriftEvent): void => void events.push({ ...event, at });
  const model = new Classifier({ learner: flags.learner, chunkSize, onDrift } as ClassifierOptions);
  for (let from = 0, learned = 0; from < rows.length; from = at) {
    at = Math.min(rows.length, from + 50);
    if (lag > 0 && from >= TRAINING) model.observe(stream.rows.slice(from, at));
    const due = Math.max(Math.min(at, TRAINING), at - lag);
    model.learnMany(rows.slice(learned, due), labels.slice(learned, due));
    learned = due;
  }
  model.dispose();
  return events;
}

function printTable(title: string, lines: string[][]): void {
  const header = [title, ...Object.keys(LAGS)];
  for (const cells of [header, header.map(() => "---"), ...lines]) console.log(`| ${cells.join(" | ")} |`);
  console.log();
}

function measure(scenario: Scenario): string[] {
  const { name, moved } = scenario;
  const trials = Array.from({ length: Number(flags.seeds) }, (_, seed) => {
    const random = new Random(seed + 1);
    const change = moved === undefined ? STEADY_ROWS : CHANGE + Math.floor(500 * random.fraction());
    const stream = generate(scenario, moved === undefined ? STEADY_ROWS : CHANGING_ROWS, change, random);
    return Object.values(LAGS).map((lag) => {
      const events = run(stream, Number(flags.chunk), lag, scenario.sortedEvery);
      const hit = events.find(({ at }) => at > change);
      return { hit, delay: (hit?.at ?? 0) - change, extra: events.length - Number(hit !== undefined) };
    });
  });
  const cells = Object.keys(LAGS).map((_, mode) => {
    const results = trials.map((trial) => trial[mode]);
    const extra = results.reduce((total, result) => total + result.extra, 0);
    if (moved === undefined) return `${extra}`;
    const found = results.filter(({ hit }) => hit !== undefined).sort((a, b) => a.delay - b.delay);
    const named = scenario.generator ? "-" : found.filter(({ hit }) => (hit?.fields[0] ?? null) === moved).length;
    return `${found.length} / ${named} / ${found[found.length >> 1]?.delay ?? "-"} / ${extra}`;
  });
  return [name, ...cells];
}

if (flags.data === undefined) {
  const chosen = SCENARIOS.filter(({ name }) => name.includes(flags.only));
  console.log(`${flags.learner}, chunks of ${flags.chunk}, ${flags.seeds} seeds\n`);
  console.log("Changes found / named rightly / median delay in rows / other events:\n");
  printTable("change", chosen.filter(({ moved }) => moved !== undefined).map(measure));
  console.log(`False alarms in ${Number(flags.seeds) * STEADY_ROWS} rows:\n`);
  printTable("steady stream", chosen.filter(({ moved }) => moved === undefined).map(measure));
} else {
  const lines: string[][] = [];
  for (const stream of readSuite(flags.data, flags.stream)) {
    const loaded = await loadStream(stream);
    const counts = Object.values(LAGS).map((lag) => `${run(loaded, stream.chunk, lag).length}`);
    lines.push([`${stream.name} (${Math.floor(loaded.rows.length / stream.chunk)} chunks)`, ...counts]);
  }
  printTable("events", lines);
}
