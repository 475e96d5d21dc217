import { Checks } from "../../events/checks.js";
import { EventMachine } from "../../events/machine.js";
import { type EventSettings, resolveSettings } from "../../events/options.js";
import { createParts, holdsEvents, loadParts, saveParts } from "../../events/parts.js";
import { statusOf } from "../../events/status.js";
import { Classifier } from "../../model/classifier.js";
import type { ResolvedOptions } from "../../model/options.js";
import { Arena } from "../../wasm/heap.js";
import type { ModelStatus } from "../service.js";

/** The state machine of `skewstream/events`, as a server makes, loads and shows it. */
export class HostedMachine {
  readonly machine: EventMachine;
  readonly checks: Checks;
  private readonly arena = new Arena();

  private constructor(model: Classifier, settings: EventSettings, isCopy: boolean) {
    this.machine = new EventMachine(model, settings, this.arena, isCopy || model.status().predictOnly);
    this.checks = new Checks(this.machine);
  }

  static create(options: Record<string, unknown>): HostedMachine {
    const { model, settings } = createParts(options);
    return new HostedMachine(model, settings, false);
  }

  /** Takes the save of either class. A copy scores and keeps history, but learns nothing. */
  static load(bytes: Uint8Array, isCopy = false): HostedMachine {
    if (!holdsEvents(bytes)) return new HostedMachine(Classifier.load(bytes), resolveSettings({}), isCopy);
    const { parts, state } = loadParts(bytes, {});
    const hosted = new HostedMachine(parts.model, parts.settings, isCopy);
    try {
      hosted.machine.restore(state);
    } catch (error) {
      hosted.dispose();
      throw error;
    }
    return hosted;
  }

  /** Whether it has neither `time` nor `entities`, and so is a `Classifier` to its users. */
  get isPlain(): boolean {
    const { time, entities } = this.machine.settings;
    return time === undefined && entities.length === 0;
  }

  /** Those that would create it again. */
  get options(): ResolvedOptions {
    const { model, settings } = this.machine;
    const { feedback, ...own } = settings;
    return this.isPlain ? model.options : { ...model.options, ...own };
  }

  /** A model whose events have no times of their own goes by the server's. */
  advance(milliseconds: number): void {
    if (this.machine.settings.time === undefined) this.machine.advance(milliseconds / 1000);
  }

  /** It leaves out what only the trainer's own machine could say. */
  status(): Omit<ModelStatus, "name" | "options" | "feedback" | "remembered"> {
    const all = statusOf(this.machine, this.arena.bytes);
    const { waiting, correctable, scored, expired, evicted, corrected, historyBytes, ledgerBytes, ...rest } = all;
    const { time, entities, ...status } = rest;
    return { ...status, bytes: status.bytes - ledgerBytes, ...(this.isPlain ? {} : { time, entities }) };
  }

  /** Without the events that wait. */
  save(predictOnly: boolean): Uint8Array {
    return saveParts(this.machine, { predictOnly });
  }

  /** What users load. */
  snapshot(predictOnly: boolean): Uint8Array {
    return this.isPlain ? this.machine.model.save({ predictOnly }) : this.save(predictOnly);
  }

  dispose(): void {
    this.machine.model.dispose();
    this.arena.free();
  }
}
