import { Classifier } from "../model/classifier.js";
import type { DriftEvent } from "../model/drift/monitor.js";
import { Notifier } from "../model/notifier.js";
import { type ClassifierOptions, type LoadOptions, resolveLoadOptions, type SaveOptions } from "../model/options.js";
import { savedBytes } from "../model/saved-bytes.js";
import { pack, unpack } from "../storage/container.js";
import { COUNT, damaged, type Saved } from "../storage/saved.js";
import { withHistoryDefaults } from "./learner-defaults.js";
import type { EventMachine } from "./machine.js";
import { checkDefaultLabel, type EventSettings, resolveSettings, splitOptions } from "./options.js";

/** What an `EventClassifier` is built on, whether it is new or loaded. */
export class Parts {
  constructor(
    readonly model: Classifier,
    readonly settings: EventSettings,
    /** Holds the classifier's drift events until a whole call is done. */
    readonly notifier: Notifier,
  ) {}
}

export function createParts(options: unknown): Parts {
  const { settings, others } = splitOptions(options);
  const notifier = new Notifier(resolveLoadOptions({ onDrift: others.onDrift }).onDrift);
  const own = settings.entities.length > 0 ? withHistoryDefaults(others) : others;
  const onDrift = (event: DriftEvent): void => notifier.add(event);
  return checked(new Parts(new Classifier({ ...own, onDrift } as ClassifierOptions), settings, notifier));
}

export function loadParts(bytes: unknown, options: LoadOptions): { parts: Parts; state: Saved } {
  const { onDrift, learners } = resolveLoadOptions(options);
  const { saved } = unpack(savedBytes(bytes));
  if (saved.at("events").isAbsent) throw new Error("this is not a model of events; use Classifier.load");
  const notifier = new Notifier(onDrift);
  try {
    const settings = resolveSettings(saved.at("settings").value);
    const classifier = saved.at("classifier").array(Uint8Array, COUNT);
    const model = Classifier.load(classifier, { learners, onDrift: (event) => notifier.add(event) });
    return { parts: checked(new Parts(model, settings, notifier)), state: saved.at("events") };
  } catch (error) {
    throw error instanceof TypeError ? damaged(error.message) : error;
  }
}

export function saveParts(machine: EventMachine, options: SaveOptions): Uint8Array {
  const { predictOnly = machine.predictOnly, metadata } = options;
  const classifier = machine.model.save({ predictOnly, metadata });
  return pack({ settings: machine.settings, classifier, events: machine.save(predictOnly) });
}

/** Whether a saved model is an `EventClassifier`'s. It throws if the bytes are no model at all. */
export function holdsEvents(bytes: Uint8Array): boolean {
  return !unpack(bytes).saved.at("events").isAbsent;
}

function checked(parts: Parts): Parts {
  try {
    checkDefaultLabel(parts.settings.feedback, parts.model.options);
  } catch (error) {
    parts.model.dispose();
    throw error;
  }
  return parts;
}
