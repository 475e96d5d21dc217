import type { Saved } from "../storage/saved.js";
import { LIMITS } from "./limits.js";
import { describe, Refusal } from "./refusal.js";
import type { Label } from "./row.js";

/** Numbers the classes in the order in which they first appear. */
export class Classes {
  /** Each class as its first label gave it. */
  readonly labels: Label[] = [];
  readonly names: string[] = [];
  private readonly indexByName = new Map<string, number>();

  /** With `declared`, no other label is admitted. */
  constructor(readonly declared?: readonly Label[]) {}

  get count(): number {
    return this.labels.length;
  }

  find(label: Label): number | undefined {
    return this.indexByName.get(typeof label === "string" ? label : String(label));
  }

  admit(label: unknown): number {
    if (!isLabel(label)) {
      throw new Refusal(`the label must be a string, a finite number or a boolean, not ${describe(label)}`);
    }
    const known = this.find(label);
    if (known !== undefined) return known;
    const name = String(label);
    if (name.length > LIMITS.nameLength) throw new Refusal(`the label is over ${LIMITS.nameLength} characters long`);
    if (!isAmong(label, this.declared)) throw new Refusal(`the label ${undeclared(label, this.declared)}`);
    if (this.count === LIMITS.classes) {
      throw new Refusal(`the label ${describe(label)} would be a class past the limit of ${LIMITS.classes}`);
    }
    this.indexByName.set(name, this.count);
    this.names.push(name);
    return this.labels.push(label) - 1;
  }

  rollBack(count: number): void {
    this.labels.length = count;
    for (const name of this.names.splice(count)) this.indexByName.delete(name);
  }

  restore(saved: Saved): void {
    for (const item of saved.list([0, LIMITS.classes])) {
      const { value } = item;
      item.check(isClass(value) && isAmong(value, this.declared), "is not a label");
      item.check(this.find(value as Label) === undefined, "repeats a class");
      this.admit(value);
    }
  }
}

export function isLabel(value: unknown): value is Label {
  return typeof value === "string" || typeof value === "boolean" || Number.isFinite(value);
}

export function isClass(value: unknown): value is Label {
  return isLabel(value) && String(value).length <= LIMITS.nameLength;
}

/** Where no classes are declared, every label is. */
export function isAmong(label: Label, declared: readonly Label[] | undefined): boolean {
  return declared?.some((other) => String(other) === String(label)) ?? true;
}

export function undeclared(label: Label, declared: readonly Label[] = []): string {
  const shown = declared.slice(0, 8).map(describe).join(", ");
  return `${describe(label)} is not among the declared classes: ${shown}${declared.length > 8 ? ", …" : ""}`;
}
