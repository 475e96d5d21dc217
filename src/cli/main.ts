#!/usr/bin/env node
import { Command } from "commander";
import { version } from "../../package.json";
import { addEvaluateCommand } from "./commands/evaluate.js";
import { addGenerateCommand } from "./commands/generate.js";
import { addInspectCommand } from "./commands/inspect.js";
import { addPredictCommand } from "./commands/predict.js";
import { addServeCommand } from "./commands/serve.js";
import { addTrainCommand } from "./commands/train.js";
import { printNotice } from "./terminal/print.js";

function fail(error: NodeJS.ErrnoException): void {
  // The reader has all that it wants, as in `skewstream ... | head`.
  if (error.code === "EPIPE") process.exit(0);
  printNotice(`error: ${error.message}`);
  process.exit(1);
}

const program = new Command("skewstream")
  .description("Classify streams in which the class that matters is rare and keeps changing.")
  .version(version)
  .configureOutput({ outputError: (message) => printNotice(message.trim().replaceAll("\n", " ")) });
addEvaluateCommand(program);
addTrainCommand(program);
addPredictCommand(program);
addInspectCommand(program);
addGenerateCommand(program);
addServeCommand(program);

process.stdout.on("error", fail);
process.stderr.on("error", fail);
program.parseAsync().catch(fail);
