import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { synthesise } from "../../bench/learners/synthetic.js";
import { EventClassifier } from "../../src/events/index.js";
import { Classifier } from "../../src/index.js";
import { LEARNERS } from "../../src/learners/registry.js";
import { readMail } from "../../src/mail/index.js";
import { carryOn, carryOnEvents } from "../browser/core-site/models.js";
import { corpusMails } from "../mail/corpus.js";
import { installPackage } from "../package/install.js";

const HALF = 200;

/** Each engine has its own tables of Unicode, and its own decoders. */
const PHRASES = ["İstanbul STRASSE Straße", "ｆｒｅｅ ﬁnance", "免费领取奖品", "Приз ΟΔΟΣ", "ฟรีรางวัล 🎁", "cafe\u0301"];
const CHARSETS = {
  "windows-1252": "80933994",
  "iso-8859-2": "a3f364bc",
  "koi8-r": "f0d2c9da",
  gb2312: "c3e2b7d1",
  big5: "a74bb64f",
  shift_jis: "96b397bf",
  "euc-kr": "b9abb7e1",
  "iso-2022-jp": "1b24424c354e411b2842",
};

const base64 = (bytes) => Buffer.from(bytes).toString("base64");

const [table, text] = [synthesise("table", 2 * HALF), synthesise("text", 2 * HALF)];
const rows = table.rows.map((row, index) => ({
  ...row,
  body: `${text.rows[index].slice(0, 100)} ${PHRASES[index % PHRASES.length]}`,
  oftenMissing: index % 3 === 0 ? index / 7 : null,
}));

const rowsFrom = (from) => ({ rows: rows.slice(from, from + HALF), labels: table.labels.slice(from, from + HALF) });

function eventsFrom(from) {
  const ids = Array.from({ length: HALF }, (_, row) => from + row);
  const at = (id) => new Date(1.7e12 + 600_000 * id).toISOString();
  const events = ids.map((id) => ({ ...rows[id], at: at(id), card: id % 41, shop: `s${id % 7}` }));
  return { events, ids, labels: table.labels.slice(from, from + HALF - 50) };
}

/** Models that Node trained on the first half of a stream, each with the second half. */
async function createJob() {
  const train = (carry, Model, options, stream) =>
    base64(carry(Model, { options, stream: JSON.stringify(stream) }).bytes);
  const saves = LEARNERS.map(({ name }) => [
    name,
    train(carryOn, Classifier, { learner: name, chunkSize: 100 }, rowsFrom(0)),
  ]);
  const eventOptions = { time: "at", entities: ["card", "shop"], chunkSize: 100 };

  const [spam, ham] = [corpusMails("spam-1", 20), corpusMails("easy-ham-1", 20)];
  const encoded = Object.entries(CHARSETS).map(([charset, hex]) =>
    Buffer.concat([Buffer.from(`Content-Type: text/plain; charset=${charset}\n\n`), Buffer.from(hex, "hex")]),
  );
  const labelsOf = (mails) => mails.map((mail) => (ham.includes(mail) ? "ham" : "spam"));
  const earlier = [...spam.slice(0, 10), ...ham.slice(0, 10)];
  const later = [...spam.slice(10), ...ham.slice(10), ...encoded];
  const earlierMail = { rows: await Promise.all(earlier.map(readMail)), labels: labelsOf(earlier) };

  return {
    core: { saves: Object.fromEntries(saves), stream: rowsFrom(HALF) },
    events: { saved: train(carryOnEvents, EventClassifier, eventOptions, eventsFrom(0)), stream: eventsFrom(HALF) },
    mail: {
      saved: train(carryOn, Classifier, { chunkSize: 20 }, earlierMail),
      messages: later.map(base64),
      labels: labelsOf(later),
    },
  };
}

/** A user's project: the tarball installed, with program/ and its job. `inNode` is the result to equal. */
export async function installJob() {
  const [project, job] = await Promise.all([installPackage(), createJob()]);
  const { folder, write, run } = project;
  cpSync(new URL("program", import.meta.url), folder, { recursive: true });
  cpSync(new URL("../browser/core-site/models.js", import.meta.url), join(folder, "models.js"));
  write("job.json", JSON.stringify(job));

  let runs = 0;
  async function resultOf(program, ...flags) {
    const file = `result-${runs++}.json`;
    await run(program, ...flags, "command.js", file);
    return JSON.parse(readFileSync(join(folder, file), "utf8"));
  }
  const inNode = await resultOf(process.execPath);
  expect(inNode.learners.auto.predictions[0]).toHaveLength(HALF);
  return { ...project, job, resultOf, inNode };
}
