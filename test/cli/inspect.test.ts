import { truncateSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { Classifier } from "../../src/index.js";
import { csv, cwd, expectRefusal, orders, read, succeed, write } from "./workspace.js";

beforeAll(() => {
  succeed(`train ${write("rows.csv", csv(orders(130)))} --model m --chunk 50 --ignore order --field zip=category`);
});

test("describes a model", () => {
  expect(succeed("inspect m").split("\n")).toEqual(
    expect.arrayContaining([
      "rows learned     130 (30 in a part-filled chunk)",
      'classes          "fraud" 26 (20.0%, positive)',
      'label column     "outcome"',
      'ignored columns  "order"',
      'category fields  "zip"',
    ]),
  );
  expect(JSON.parse(succeed("inspect m --json"))).toMatchObject({
    learned: 130,
    options: { chunkSize: 50 },
    metadata: { columns: { label: "outcome", ignore: ["order"] } },
  });
});

test.each([
  ["truncated", (bytes) => bytes.subarray(0, 100), /truncated/],
  ["corrupted", (bytes) => bytes.fill(7, 100, 110), /checksum/],
  ["foreign", () => "a,b\n", /not a Skewstream model/],
  ["newer", (bytes) => bytes.fill(9, 8, 9), /newer/],
])("every command refuses a %s model, and leaves it alone", (name, damage, cause) => {
  const before = read(write(name, damage(read("m"))));
  for (const command of ["inspect", "predict rows.csv --model", "train rows.csv --model"]) {
    expectRefusal(`${command} ${name}`, new RegExp(`^error: ${name}: .*${cause.source}`));
  }
  expect(read(name).equals(before)).toBe(true);
});

test("refuses an absent model, and a huge one by its size", () => {
  expectRefusal("inspect absent", /absent: cannot be read: no such file/);
  truncateSync(join(cwd, write("huge", "")), 2 ** 32);
  expectRefusal("inspect huge", /the limit for a model is/);
});

test("it counts and lists any number of members", () => {
  const mix = ["linear", "boost", "logistic", "slow-boost", "huwrs-ip", "cfim", "huwrs", "naive-bayes"];
  const model = new Classifier({ mix, chunkSize: 4 });
  model.learnMany([[1], [9], [2], [8]], ["a", "b", "a", "b"]);
  const file = write("eight.model", model.save());
  expect(succeed(`inspect ${file}`)).toMatch(/^members +8$/m);
  expect(JSON.parse(succeed(`inspect ${file} --json`)).members.map(({ name }) => name)).toEqual(mix);
});

test("it shows the model's warnings", () => {
  const model = new Classifier();
  model.learnMany([{ amount: 9 }, { amount: "900" }], ["a", "b"]);
  expect(succeed(`inspect ${write("warned.model", model.save())}`)).toMatch(
    /^warning +field "amount" has held number/m,
  );
});
