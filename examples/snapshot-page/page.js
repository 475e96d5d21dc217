// Loads a server's predict-only snapshot, keeps it fresh, and classifies as you type. The text never leaves the page.
// Run: npx vite examples/snapshot-page, beside a server that allows its origin. See ../README.md.
import { Classifier } from "skewstream";

const REFRESH_MS = 30_000;
const TIMEOUT_MS = 10_000;

const form = /** @type {HTMLFormElement} */ (document.querySelector("form"));
const status = /** @type {HTMLElement} */ (document.querySelector("#status"));
const message = /** @type {HTMLTextAreaElement} */ (document.querySelector("textarea"));
const output = /** @type {HTMLOutputElement} */ (document.querySelector("output"));

/** @type {{ model: Classifier, url: string, etag: string, loadedAt: string } | undefined} */
let current;
/** @type {AbortController | undefined} */
let following;

/** @returns {void} */
function classify() {
  const prediction = message.value ? current?.model.predict({ text: message.value }) : undefined;
  const label = prediction?.label ?? null;
  output.value = label === null ? "" : `${label} (probability ${prediction?.probabilities[String(label)].toFixed(3)})`;
}

/** Says what happened. @type {(url: string, token: string, signal: AbortSignal) => Promise<string>} */
const refresh = async (url, token, signal) => {
  const headers = new Headers();
  if (token) headers.set("authorization", `Bearer ${token}`);
  if (current?.url === url) headers.set("if-none-match", current.etag);
  const reply = await fetch(`${url}/snapshot?predictOnly=true`, { headers, signal, cache: "no-store" });
  if (reply.status === 304) return "The model is up to date.";
  if (!reply.ok) {
    const body = await reply.json().catch(() => undefined); // A proxy's error is not JSON.
    throw new Error(body?.error?.message ?? `the server answered ${reply.status}`);
  }

  const model = Classifier.load(await reply.arrayBuffer());
  current?.model.dispose(); // Only now, so that a failed refresh leaves the old model at work.
  current = { model, url, etag: reply.headers.get("etag") ?? "", loadedAt: new Date().toLocaleString() };
  classify();
  return `Loaded a model of ${model.status().learned} rows.`;
};

/** @type {() => string} */
const modelInUse = () =>
  current
    ? `Answers still come from the model loaded from ${current.url} at ${current.loadedAt}.`
    : "No model is loaded.";

/** @type {(url: string, token: string, signal: AbortSignal) => Promise<void>} */
const follow = async (url, token, signal) => {
  const timeout = AbortSignal.timeout(TIMEOUT_MS);
  const news = await refresh(url, token, AbortSignal.any([signal, timeout])).catch((error) => {
    const cause = timeout.aborted ? `no answer in ${TIMEOUT_MS / 1000} seconds` : error.message;
    return `Could not get the model: ${cause}. ${modelInUse()}`;
  });
  if (signal.aborted) return;
  status.textContent = news;
  setTimeout(follow, REFRESH_MS, url, token, signal);
};

message.addEventListener("input", classify);
form.addEventListener("submit", (event) => {
  event.preventDefault();
  following?.abort();
  following = new AbortController();
  status.textContent = `Loading… ${modelInUse()}`;
  const fields = new FormData(form);
  follow(String(fields.get("model")).replace(/\/$/, ""), String(fields.get("token")), following.signal);
});
