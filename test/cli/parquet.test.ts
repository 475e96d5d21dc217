import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { fixture, payments } from "../streams/parquet-rows.js";
import { csv, run, write } from "./workspace.js";

const files = [write("log.csv", csv(payments)), write("log.parquet", readFileSync(fixture("payments-pages")))];

test("a log of events gives the same model and predictions as Parquet and as CSV", () => {
  const [fromCsv, fromParquet] = files.map((file) => {
    const trained = run(`train ${file} --time at --entity card --chunk 20 --learner linear --model ${file}.model`);
    expect(trained.status, trained.stderr).toBe(0);
    return run(`predict ${file} --id card --model ${file}.model`).stdout;
  });
  expect(fromParquet).toContain('"9007199254740993008"');
  expect(fromParquet).toBe(fromCsv);
});
