import type { EvaluationResult, Metrics } from "../../../src/evaluate/index.js";
import { LEARNERS } from "../learners.js";
import type { FileRequest } from "../worker/file-evaluation.js";
import { ColumnPicker } from "./column-picker.js";
import { attempt, byId, element, onFileChosen, table } from "./elements.js";
import { evaluateCommand } from "./evaluate-command.js";
import { compact } from "./figures.js";
import { JobRunner } from "./job-runner.js";
import { ReadingControls } from "./reading-controls.js";

const METRICS: Partial<Record<keyof Metrics, string>> = {
  averagePrecision: "Average precision",
  rocAuc: "ROC AUC",
  kappa: "Kappa",
  precision: "Precision",
  recall: "Recall",
  f1: "F1",
  accuracy: "Accuracy",
  logLoss: "Log loss",
};

const COMMAND_INTRODUCTION =
  "To install the command, run npm pack in a clone of Skewstream, and npm install that tarball in the file's folder. " +
  "This then gives the same scores there, from a POSIX shell:";

export class FilePanel {
  readonly #jobs = new JobRunner();
  /** Stop leaves it to finish, or there would be no columns to choose from. */
  readonly #listing = new JobRunner();
  readonly #columns = new ColumnPicker(() => this.#again((file) => this.#evaluate(file)));
  readonly #reading = new ReadingControls(() => this.#again((file) => this.#read(file)));
  readonly #label = byId<HTMLSelectElement>("file-label");
  readonly #learners = byId<HTMLSelectElement>("file-learners");
  readonly #progress = byId<HTMLProgressElement>("file-progress");
  readonly #status = byId("file-status");
  #file: File | undefined;
  /** Stands for the run in progress. */
  #run: symbol | undefined;
  /** The simulated file is not, so no command could read it. */
  #isOnDisk = false;

  constructor() {
    onFileChosen(byId("file-input"), (file) => this.#start(() => this.#open(file)));
    byId("file-sample").onclick = () => this.#start(async () => this.#open(await this.#jobs.run("sampleFile"), false));
    byId("file-stop").onclick = () => {
      this.#finish();
      this.#status.textContent = "Stopped.";
      byId("file-input").focus();
    };
    this.#label.onchange = this.#learners.onchange = () => this.#again((file) => this.#evaluate(file));
    this.#acceptDrops();
  }

  /** Anywhere in the page, or a near miss would make the browser leave it for the file. */
  #acceptDrops(): void {
    const zone = byId("file-drop");
    document.ondragover = (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      zone.classList.add("awaited");
    };
    document.ondragleave = () => zone.classList.remove("awaited");
    document.ondrop = (event) => {
      const file = event.dataTransfer?.files[0];
      if (!file) return;
      event.preventDefault();
      zone.classList.remove("awaited");
      zone.scrollIntoView({ block: "center" });
      this.#start(() => this.#open(file));
    };
  }

  /** Takes the place of any run in progress. */
  #start(run: () => Promise<void>): void {
    this.#jobs.stop();
    for (const id of ["file-status", "file-results", "file-warnings", "file-command"]) byId(id).replaceChildren();
    this.#progress.value = 0;
    this.#progress.hidden = byId("file-stop").hidden = false;
    const own = Symbol();
    this.#run = own;
    void attempt("file", () => run().finally(() => own === this.#run && this.#finish()));
  }

  #again(run: (file: File) => Promise<void>): void {
    const file = this.#file;
    if (file) this.#start(() => run(file));
  }

  #finish(): void {
    this.#run = undefined;
    this.#jobs.stop();
    this.#progress.hidden = byId("file-stop").hidden = true;
  }

  get #chosenLabel(): string | undefined {
    return this.#label.selectedIndex > 0 ? this.#label.value : undefined;
  }

  #open(file: File, isOnDisk = true): Promise<void> {
    this.#file = file;
    this.#isOnDisk = isOnDisk;
    this.#reading.reset();
    this.#label.length = 1;
    this.#columns.reset();
    return this.#read(file);
  }

  /** Lists the columns anew, and keeps what was chosen of them. */
  async #read(file: File): Promise<void> {
    const run = this.#run;
    this.#listing.stop();
    const { columns, labels } = await this.#listing.run("listColumns", { file, ...this.#reading.choices });
    this.#listing.stop();
    const chosen = this.#chosenLabel;
    this.#label.length = 1;
    for (const name of new Set(chosen === undefined ? labels : [...labels, chosen])) {
      this.#label.add(new Option(name, name, false, name === chosen));
    }
    this.#label.disabled = this.#label.length === 1;
    this.#columns.offer(columns);
    if (run === this.#run) await this.#evaluate(file);
  }

  async #evaluate(file: File): Promise<void> {
    const request: FileRequest = {
      file,
      ...this.#reading.choices,
      label: this.#chosenLabel,
      learners: this.#learners.value === "all" ? LEARNERS : LEARNERS.slice(0, 1),
      ...this.#columns.choices,
    };
    const report = await this.#jobs.run("evaluateFile", request, (share) => {
      this.#progress.value = share;
    });
    byId("file-warnings").replaceChildren(...report.warnings.map((warning) => element("li", "", warning)));
    if ("refusal" in report) {
      if (report.column !== undefined) this.#columns.pointAt(report.column);
      throw new Error(report.refusal);
    }
    const { summary, results, chunkSize } = report;
    this.#status.textContent = summary;
    byId("file-results").replaceChildren(resultsTable(results));
    if (!this.#isOnDisk) return;
    const command = element("code", "", evaluateCommand(request, chunkSize));
    byId("file-command").replaceChildren(COMMAND_INTRODUCTION, command);
  }
}

function resultsTable(results: EvaluationResult[]): HTMLTableElement {
  const metricRows = Object.entries(METRICS).map(([metric, heading]) => [
    heading,
    ...results.map(({ metrics }) => metrics[metric as keyof Metrics]?.toFixed(4) ?? "–"),
  ]);
  const speeds = results.map(({ rows, seconds }) => (seconds > 0 ? compact(rows / seconds) : "–"));
  return table(["Metric", ...results.map(({ learner }) => learner)], [...metricRows, ["Rows a second", ...speeds]]);
}
