import { Classifier } from "skewstream";
import { evaluate } from "skewstream/evaluate";
import { EventClassifier } from "skewstream/events";
import { readMail } from "skewstream/mail";
import { carryOn, carryOnEvents } from "./models.js";

const fromBase64 = (text) => Uint8Array.from(atob(text), (character) => character.charCodeAt(0));

async function sha256(bytes) {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** JSON keeps every bit of a probability. */
async function resume(carry, Model, saved, stream) {
  const { predictions, bytes } = carry(Model, { saved: fromBase64(saved), stream: JSON.stringify(stream) });
  return { predictions: JSON.parse(predictions), save: await sha256(bytes) };
}

/** What every runtime does with the job that Node wrote: it loads the saved models, predicts, learns and saves. */
export async function work({ core, events, mail }) {
  const learners = {};
  for (const [name, saved] of Object.entries(core.saves)) {
    learners[name] = await resume(carryOn, Classifier, saved, core.stream);
  }
  const rows = await Promise.all(mail.messages.map((message) => readMail(fromBase64(message))));
  const [{ metrics }] = await evaluate([core.stream], [new Classifier({ chunkSize: 50 })]);
  return {
    learners,
    events: await resume(carryOnEvents, EventClassifier, events.saved, events.stream),
    mail: { rows, ...(await resume(carryOn, Classifier, mail.saved, { rows, labels: mail.labels })) },
    rocAuc: metrics.rocAuc,
  };
}
