import type { Label } from "../../../src/index.js";
import type { ModelState, Score } from "../worker/message-filter.js";
import { attempt, byId, element, onFileChosen } from "./elements.js";
import { percent, whole } from "./figures.js";
import { JobRunner } from "./job-runner.js";

export class MessagePanel {
  readonly #jobs = new JobRunner();
  readonly #text = byId<HTMLTextAreaElement>("message-text");
  readonly #status = byId("message-status");

  constructor() {
    this.#text.oninput = () => this.#act(async () => void (await this.#score()));
    byId("model-download").onclick = () => this.#act(() => this.#download());
    byId("model-reset").onclick = () =>
      this.#act(async () => this.#adopt(await this.#jobs.run("resetModel"), "Back to the example messages."));
    onFileChosen(byId("model-load"), (file) =>
      this.#act(async () => this.#adopt(await this.#jobs.run("loadModel", file), `Loaded ${file.name}.`)),
    );
    this.#act(async () => this.#adopt(await this.#jobs.run("openModel"), ""));
  }

  #act(action: () => Promise<void>): void {
    this.#status.textContent = "";
    void attempt("messages", action);
  }

  async #adopt(state: ModelState, news: string): Promise<void> {
    const { classes, predictOnly } = state.status;
    const buttons = classes.map((label) => {
      const button = element("button", "", `This is ${label}`);
      button.disabled = predictOnly;
      button.onclick = () => this.#act(() => this.#teach(label));
      return button;
    });
    byId("message-teach").replaceChildren(...buttons);
    await this.#score();
    this.#report(state, news);
  }

  async #teach(label: Label): Promise<void> {
    const text = this.#text.value;
    const [before, state, after] = await Promise.all([
      this.#jobs.run("scoreMessage", text),
      this.#jobs.run("teachMessage", { text, label }),
      this.#score(),
    ]);
    const [from, to] = [before, after].map(({ subject, probability }) => `${percent(probability, 1)} ${subject}`);
    const effect = from === to ? "It was sure already, or learns only when a chunk is full." : `From ${from} to ${to}.`;
    this.#report(state, `Learned as ${label}. ${effect}`);
  }

  #report({ status, field, storageError }: ModelState, news: string): void {
    const facts = [`${status.learner}, ${whole(status.learned)} rows learned`];
    if (field !== "text") facts.push(`reads the message as ${JSON.stringify(field)}`);
    if (status.predictOnly) facts.push("predict-only, so it cannot be taught");
    if (storageError === undefined) facts.push("kept in this browser");
    byId("model-summary").textContent = facts.join(" · ");
    this.#status.textContent = news;
    if (storageError !== undefined) throw new Error(storageError);
  }

  async #score(): Promise<Score> {
    const score = await this.#jobs.run("scoreMessage", this.#text.value);
    showScore(score);
    return score;
  }

  async #download(): Promise<void> {
    const href = URL.createObjectURL(await this.#jobs.run("saveModel"));
    Object.assign(element("a", ""), { href, download: "messages.model" }).click();
    // Some browsers read the URL only after the click has returned.
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
}

function showScore({ label, subject, probability, words, alone }: Score): void {
  byId("message-score").textContent = percent(probability, 1);
  byId("message-class").textContent = subject;
  byId("message-verdict").textContent = `predicted: ${label}`;
  byId<HTMLProgressElement>("message-meter").value = probability;
  const largest = Math.max(...words.map(({ effect }) => Math.abs(effect)));
  const chips = words.map(({ word, effect }) => {
    const size = `${effect > 0 ? "+" : "−"}${Math.abs(effect).toFixed(2)}`;
    const chip = element(
      "li",
      effect > 0 ? "for" : "against",
      element("bdi", "", word),
      " ",
      element("small", "", size),
    );
    chip.style.setProperty("--strength", percent(0.06 + (0.26 * Math.abs(effect)) / largest));
    return chip;
  });
  byId("message-words").replaceChildren(...chips);
  const caption = alone
    ? `No single word is missed, so this is what each adds alone to the log odds of ${subject}.`
    : `What each word adds to the log odds of ${subject}.`;
  byId("message-key").textContent = words.length === 0 ? "No word that it knows moves the score." : caption;
}
