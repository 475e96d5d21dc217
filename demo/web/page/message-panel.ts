import type { Label } from "../../../src/index.js";
import type { ModelState, Score } from "../worker/message-filter.js";
import { attempt, byId, element, onFileChosen } from "./elements.js";
import { counted, percent, whole } from "./figures.js";
import { JobRunner } from "./job-runner.js";

export class MessagePanel {
  readonly #jobs = new JobRunner();
  readonly #text = byId<HTMLTextAreaElement>("message-text");
  readonly #status = byId("message-status");
  readonly #otherTabs = new BroadcastChannel("skewstream-demo-messages");
  #state: ModelState | undefined;

  constructor() {
    this.#text.oninput = () => this.#act(async () => void (await (this.#state ? this.#score() : this.#open())));
    byId("model-download").onclick = () => this.#act(() => this.#download());
    byId("model-reset").onclick = () =>
      this.#replace("the example messages", () => this.#jobs.run("resetModel"), "Back to the example messages.");
    onFileChosen(byId("model-load"), (file) =>
      this.#replace(file.name, () => this.#jobs.run("loadModel", file), `Loaded ${file.name}.`),
    );
    byId("model-restore").onclick = () =>
      this.#act(() =>
        this.#change(this.#jobs.run("restoreModel"), "The previous model is back. Undo swaps them again."),
      );
    this.#otherTabs.onmessage = () =>
      this.#act(async () => {
        await this.#open();
        this.#status.textContent = "Another tab has changed the model.";
      });
    this.#act(() => this.#open());
  }

  #act(action: () => Promise<void>): void {
    this.#status.textContent = "";
    void attempt("messages", action);
  }

  async #open(): Promise<void> {
    const [state] = await Promise.all([this.#jobs.run("openModel"), this.#score()]);
    this.#show(state);
  }

  #replace(source: string, run: () => Promise<ModelState>, news: string): void {
    const state = this.#state;
    if (state && !state.isExample) {
      const loss = state.hasPrevious ? ", but no longer the one before it" : "";
      const question = `Replace the model in use (${summaryOf(state)}) with ${source}? Undo can bring it back${loss}.`;
      if (!confirm(question)) return;
    }
    this.#act(() => this.#change(run(), news));
  }

  async #change(changing: Promise<ModelState>, news: string): Promise<void> {
    const [state] = await Promise.all([changing, this.#score()]);
    this.#announce(state, news);
  }

  async #teach(label: Label): Promise<void> {
    const text = this.#text.value;
    const [before, state, after] = await Promise.all([
      this.#jobs.run("scoreMessage", text),
      this.#jobs.run("teachMessage", { text, label }),
      this.#score(),
    ]);
    const [from, to] = [before, after].map(({ subject, probability }) => `${percent(probability, 1)} ${subject}`);
    const { isLearned, rowsAwaited, status } = state;
    let news = `Learned as ${label}. ${from === to ? `It stays at ${to}.` : `From ${from} to ${to}.`}`;
    if (rowsAwaited > 0) {
      news = `Kept as ${label}. ${status.learner} learns a chunk at a time, so it counts after ${counted(rowsAwaited, "more message")}.`;
    }
    this.#announce(state, isLearned ? news : "Not learned: another tab has put in a model that cannot learn this.");
  }

  #announce(state: ModelState, news: string): void {
    this.#show(state);
    this.#status.textContent = news;
    if (state.storageError === undefined) this.#otherTabs.postMessage("changed");
  }

  #show(state: ModelState): void {
    const { status, field, storageError, unreadable } = state;
    const teachable = (of?: ModelState): string => JSON.stringify([of?.status.classes, of?.status.predictOnly]);
    // New buttons would lose the focus.
    if (teachable(state) !== teachable(this.#state)) this.#offerClasses(state);
    this.#state = state;
    const facts = [summaryOf(state)];
    if (field !== "text") facts.push(`reads the message as ${JSON.stringify(field)}`);
    if (status.predictOnly) facts.push("predict-only, so it cannot be taught");
    if (storageError === undefined) facts.push("kept in this browser");
    byId("model-summary").textContent = facts.join(" · ");
    byId("model-restore").hidden = !state.hasPrevious;
    // These describe the model, not an action, so they have a place that no later action clears.
    byId("model-warning").textContent = [
      unreadable && `The stored model could not be read, and was set aside: ${unreadable}.`,
      storageError && `This browser cannot store the model, so download it to keep it: ${storageError}`,
    ]
      .filter(Boolean)
      .join(" ");
  }

  #offerClasses({ status: { classes, predictOnly } }: ModelState): void {
    const buttons = classes.map((label) => {
      const button = element("button", "", `This is ${label}`);
      button.disabled = predictOnly;
      button.onclick = () => this.#act(() => this.#teach(label));
      return button;
    });
    byId("message-teach").replaceChildren(...buttons);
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

function summaryOf({ status }: ModelState): string {
  return `${status.learner}, ${whole(status.learned)} rows learned`;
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
    chip.title = word;
    chip.style.setProperty("--strength", percent(0.06 + (0.26 * Math.abs(effect)) / largest));
    return chip;
  });
  byId("message-words").replaceChildren(...chips);
  const caption = alone
    ? `No single word is missed, so this is what each adds alone to the log odds of ${subject}.`
    : `Words with + speak for ${subject}, and words with − against. Each figure is what the word adds to the log odds.`;
  byId("message-key").textContent = words.length === 0 ? "No word that it knows moves the score." : caption;
}
