import { describe, expect, test } from "vitest";
import { evaluate } from "../../src/evaluate/index.js";
import { EventClassifier } from "../../src/events/index.js";
import { Classifier } from "../../src/index.js";
import { payments } from "../evaluate/payments.js";
import { csv, expectRefusal, jsonl, parseLines, read, run, succeed, write } from "./workspace.js";

const QUICK = "--learner linear --chunk 20";
const EVENTS = "--time at --entity card";

function records(length: number, from = 0) {
  const { rows, labels } = payments(length, from);
  return rows.map((row, i) => ({ ...row, class: labels[i] }));
}

const load = (name: string) => EventClassifier.load(read(name));

write("log.csv", csv(records(200)));
write("next.csv", csv(records(30, 200)));

describe("evaluate", () => {
  test("gives the figures of the library, and a prediction for each row from the first that is scored", async () => {
    const log = records(200);
    log[100].class = null;
    write("gaps.jsonl", jsonl(log));
    const flags = `${EVENTS} --delay 1d --top-k 3 --learner auto --chunk 50 --json --predictions out.jsonl`;
    const { stdout, stderr } = run(`evaluate gaps.jsonl ${flags}`);
    const model = new EventClassifier({ time: "at", entities: ["card"], chunkSize: 50 });
    const batch = { rows: payments(200).rows, labels: log.map((record) => record.class) };
    const [{ metrics }] = await evaluate([batch], [model], { delay: "1d", topK: 3 });
    expect(JSON.parse(stdout)).toMatchObject({ rows: 200, topK: 3, metrics });
    // The summary alone, with no hint.
    expect(stderr).toMatch(/^label column .* 175 scored.* top 3 rows of each UTC day\n$/);
    expect(parseLines(String(read("out.jsonl"))).map(({ actual }) => actual)).toEqual(batch.labels.slice(24));
  });

  test("compares learners in the table and the report", () => {
    const { stdout } = run(`evaluate log.csv ${EVENTS} --delay 12h ${QUICK} --learner awe --report out.html`);
    expect(stdout).toMatch(/flagged +daily prec +daily recall\nlinear .*\d\nawe .*\d\n$/);
    const page = String(read("out.html"));
    for (const part of ["daily recall", "100 rows of each UTC day", "<dd>12h</dd>", "<dt>Entities</dt>"]) {
      expect(page).toContain(part);
    }
  });

  test("warns of a log that is newest first", () => {
    write("backward.csv", csv(records(50).reverse()));
    expect(run(`evaluate backward.csv ${EVENTS} ${QUICK} --delay 1h`).stderr).toMatch(
      /^warning: .*oldest first\nerror: .*smaller --delay\n$/,
    );
  });

  const withTime = (at: string) => csv(records(60).map((record, i) => (i === 41 ? { ...record, at } : record)));
  write("missing.csv", withTime(""));
  write("doubtful.csv", withTime("02/01/2026 17:00"));
  write("nested.jsonl", jsonl(records(5).map(({ card, ...others }) => ({ card: { id: card }, ...others }))));

  test.each([
    ["missing.csv --time at", /missing.csv, line 43, column "at": .*is missing/],
    ["doubtful.csv --time at", /line 43, column "at": .*--date-order/],
    ["log.csv --time when", /no column "when" for --time; the columns are "at", "card"/],
    ["log.csv --time at --entity shop", /no column "shop" for --entity/],
    ["nested.jsonl --time at --entity card.di", /no column "card.di" for --entity/],
    ["nested.jsonl --time at --entity card", /line 1, column "card": .*"card.id"/],
    ["log.csv --time at --entity class", /"class" is an entity, so it cannot be the label/],
    [`log.csv ${EVENTS} --ignore card`, /"card" is an entity, so --ignore/],
    ["log.csv --delay 7d", /--delay 7d needs --time/],
  ])("refuses %s", (args, cause) => expectRefusal(`evaluate ${args} ${QUICK}`, cause));
});

describe("ids reach the model as they are written", () => {
  const ids = ["7", "007", "9007199254740993001", "9007199254740993002"];
  const lines = (line: (time: number, id: string) => string) => ids.map((id, i) => line(1767225600 + i, id)).join("\n");
  const bare = (id: string) => (id === "007" ? `"${id}"` : id);
  const arff = "@relation r\n@attribute at numeric\n@attribute id numeric\n@attribute class {a,b}\n@data\n";

  test.each([
    ["ids.csv", "id", `at,id,class\n${lines((time, id) => `${time},${id},a`)}`],
    ["ids.arff", "id", arff + lines((time, id) => `${time},${id},a`)],
    ["ids.jsonl", "device.id", lines((time, id) => `{"at":${time},"device":{"id":${bare(id)}},"class":"a"}`)],
  ])("in %s", (file, entity, content) => {
    succeed(`train ${write(file, content)} --model ${file}.model ${QUICK} --time at --entity ${entity}`);
    const model = load(`${file}.model`);
    expect(model.status()).toMatchObject({ entities: 4, time: 1767225603000 });
    model.scoreMany(ids.map((id) => ({ at: 1767225604, [entity]: id })));
    expect(model.status().entities).toBe(4);
  });
});

test("the marks of a missing value are no entity", () => {
  const train = (name: string, marks: string[]) => {
    const log = records(60).map((record, i) => (i % 2 ? { ...record, card: marks[i % marks.length] } : record));
    write(`${name}.csv`, csv(log));
    succeed(`train ${name}.csv ${EVENTS} ${QUICK} --model ${name}.model`);
    return read(`${name}.model`);
  };
  expect(train("marked", ["NULL", "-", "None", "\\N", "N/A"])).toEqual(train("blank", [""]));
});

describe("a model of events", () => {
  test("train makes one, with the labels that were still held back", () => {
    const flags = `${QUICK} ${EVENTS} --delay 45d --predict-only small.model`;
    expect(succeed(`train log.csv --model log.model ${flags}`)).toContain("has learned 200 in all");
    expect(load("log.model").status()).toMatchObject({ learned: 200, waiting: 0, entities: 11 });
  });

  test("train goes on from one with no flags, and with the order of this file's dates", () => {
    write("more.model", read("log.model"));
    write("dmy.csv", "at,card,amount,class\n10/01/2026,c1,5,fine\n10/01/2026,c20,5,\n11/01/2026,c0,5,fraud\n");
    expect(succeed("train dmy.csv --model more.model --date-order dmy")).toContain("2 rows learned, 1 unlabelled");
    const model = load("more.model");
    expect(model.status()).toMatchObject({ learned: 202, scored: 203, entities: 12, time: Date.UTC(2026, 0, 11) });
    expect(model.metadata.columns).toMatchObject({ delay: "45d" });
  });

  test.each(["log.model", "small.model"])("predict scores rows in order, and leaves %s as it was", (name) => {
    const before = read(name);
    const { rows } = payments(30, 200);
    const expected = load(name)
      .scoreMany(rows)
      .map((prediction, i) => ({ id: rows[i].card, ...prediction }));
    expect(parseLines(succeed(`predict next.csv --model ${name} --id card`))).toEqual(expected);
    expect(read(name).equals(before)).toBe(true);
  });

  test("predict only warns where no line of JSON has an entity", () => {
    write("bare.jsonl", jsonl([{ at: "2026-01-10", amount: 3 }]));
    const { stdout, stderr } = run("predict bare.jsonl --model log.model");
    expect(parseLines(stdout)).toHaveLength(1);
    expect(stderr).toMatch(/^warning: .*no row has the entity "card".*\n$/);
  });

  test("inspect shows its time, entities, waiting events and clock", () => {
    const model = load("log.model");
    model.score(payments(1, 200).rows[0], { id: "o-1" });
    const text = succeed(`inspect ${write("live.model", model.save())}`);
    expect(text).toMatch(/time column +"at"\nentity columns +"card"\n/);
    expect(text).toMatch(/clock +2026-01-09T08:00:00.000Z\n.*\nwaiting events +1\nentities +11\n/);
    expect(text).toMatch(/number fields +"amount"\n/);
  });

  test.each([
    ["train next.csv --model log.model --time amount", /--time "amount" contradicts the model, whose time is "at"/],
    [`train next.csv --model log.model ${EVENTS} --entity amount`, /contradicts the model, whose entities are "card"/],
    ["train next.csv --model new.model --delay 7d", /--delay needs --time/],
    [`predict ${write("cardless.csv", "at,amount\n2026-01-10,3\n")} --model log.model`, /no column "card"/],
  ])("refuses %s", (args, cause) => expectRefusal(args, cause));

  test("a model of plain rows cannot become one", () => {
    write("plain.model", new Classifier().save());
    expectRefusal(
      "train next.csv --model plain.model --time at",
      /--time contradicts the model, which was made without/,
    );
  });
});
