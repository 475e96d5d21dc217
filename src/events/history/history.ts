import type { Label } from "../../features/row.js";
import type { State } from "../../storage/container.js";
import type { Saved } from "../../storage/saved.js";
import { type Arena, type Doubles, type Ints, scratch } from "../../wasm/heap.js";
import type { ReadEvent } from "../event-reader.js";
import { EVENT_LIMITS } from "../limits.js";
import type { EventSettings } from "../options.js";
import { ClassRoles } from "./class-roles.js";
import { EntityTable } from "./entity-table.js";
import { type Feature, type Group, HALF_LIVES, listFeatures, readingCount } from "./features.js";
import { historyKernels } from "./kernels.js";

// The commands of assembly/history/index.ts.
const READ = 0;
const JOIN = 1;
const LABEL = 2;
const KEYS = 5;
/** The kernel is called before more commands than this wait. */
const MOST_COMMANDS = 1_024;

const staged = scratch.block(Float64Array);
const written = scratch.block(Uint8Array);
const workspace = scratch.block(Uint8Array);

/** A label that a correction takes back. */
export interface OldLabel {
  readonly name: string;
  readonly time: number;
}

/**
 * Each entity's past. Commands wait, so that a batch of events and labels takes one call of the kernel, and run in the
 * order in which they were given. Times are the stream's.
 */
export class History {
  readonly roles: ClassRoles;
  features: readonly Feature[] = [];
  private numbers: readonly string[] = [];
  private groups: Group[] = ["events", "class"];
  private readonly table: EntityTable;
  private readonly rates: Doubles;
  private readonly plan: Ints;
  private commands = new Float64Array(0);
  private commandCount = 0;
  private reads = 0;

  /**
   * `takeCodes` gets the codes of the reads that have run, a row for each, which starts with `spareCodes` bytes for the
   * caller's own. They hold only for that call.
   */
  constructor(
    arena: Arena,
    public settings: EventSettings,
    positive: Label | undefined,
    private readonly spareCodes: number,
    private readonly takeCodes: (codes: Uint8Array, rows: number) => void,
  ) {
    const { entities, maxEntities, feedback } = settings;
    this.roles = new ClassRoles(positive, feedback.defaultLabel);
    this.table = new EntityTable(arena, entities.length, maxEntities, { classCount: 2, numberCount: 0 });
    this.rates = arena.block(Float64Array).assign(HALF_LIVES.map((halfLife) => 1 / halfLife));
    this.plan = arena.block(Int32Array);
    this.layOut();
  }

  get entityCount(): number {
    return this.table.size;
  }

  /** Two histories give their features the same places and meanings, as far as both go, if one's starts the other's. */
  get signature(): string {
    const numbers = [...this.numbers];
    const groups = this.groups.map((group) => (group === "number" ? JSON.stringify(numbers.shift()) : group));
    return `${this.roles.reference} ${groups.join(" ")} `;
  }

  /** Whether `compare` would add features. */
  hasRoomFor(numbers: readonly string[]): boolean {
    return Math.min(numbers.length, EVENT_LIMITS.comparedNumbers) > this.numbers.length;
  }

  /** Starts to keep each entity's usual values of more number fields. Those that it has must come first. */
  compare(numbers: readonly string[]): void {
    this.run();
    const taken = numbers.slice(0, EVENT_LIMITS.comparedNumbers);
    for (let count = this.numbers.length; count < taken.length; count++) this.groups.push("number");
    this.numbers = taken;
    this.layOut();
  }

  read(event: ReadEvent, time: number): void {
    this.addEvent(READ, event, time);
    this.reads++;
  }

  join(event: ReadEvent, time: number): void {
    this.addEvent(JOIN, event, time);
  }

  /** Returns the class's place. `delay` is how long the label took. */
  label(keys: readonly number[], name: string, time: number, delay: number, old?: OldLabel): number {
    const { roles } = this;
    const isNew = !roles.names.includes(name) && !roles.isSharing;
    const label = roles.admit(name);
    if (old === undefined) roles.count(label, delay);
    const takesOver = roles.outnumbers(label, this.settings.feedback.defaultLabel !== undefined);
    if (isNew || takesOver) {
      this.run();
      if (takesOver) roles.reference = label;
      if (roles.names.length > this.table.layout.classCount) this.groups.push("class");
      this.layOut();
    }
    const at = this.add(LABEL, time, keys);
    this.commands[at + 2] = label;
    this.commands[at + 3] = old === undefined ? -1 : roles.placeOf(old.name);
    this.commands[at + 4] = old?.time ?? 0;
    return label;
  }

  run(): void {
    const { commandCount, commandLength, table, reads } = this;
    if (commandCount === 0) return;
    const width = this.spareCodes + this.features.length;
    staged.assign(this.commands.subarray(0, commandCount * commandLength));
    written.reserve(reads * width);
    workspace.reserve(2 * table.stride + 16 + 4 * readingCount(this.settings.entities.length, table.layout));
    for (let done = 0, read = 0; ; table.grow()) {
      // biome-ignore format: kernel arguments
      const end = done + historyKernels().runHistory(
        table.pointer, staged.at(done * commandLength), commandCount - done, this.rates.pointer, this.plan.pointer,
        this.features.length, width, written.at(read * width + this.spareCodes), workspace.pointer,
      );
      if (end === commandCount) break;
      for (; done < end; done++) if (this.commands[done * commandLength] === READ) read++;
    }
    this.commandCount = this.reads = 0;
    if (reads > 0) this.takeCodes(written.view.subarray(0, reads * width), reads);
  }

  /** No command may be waiting. */
  save(): State {
    return { roles: this.roles.save(), groups: this.groups, table: this.table.save() };
  }

  restore(saved: Saved, numbers: readonly string[]): void {
    this.roles.restore(saved.at("roles"));
    this.numbers = numbers.slice(0, EVENT_LIMITS.comparedNumbers);
    const groups = saved.at("groups").list(this.roles.names.length + this.numbers.length);
    this.groups = groups.map((group) => group.text() as Group);
    const countOf = (wanted: Group): number => this.groups.filter((group) => group === wanted).length;
    saved.check(
      this.groups[0] === "events" &&
        countOf("number") === this.numbers.length &&
        countOf("class") + 1 === this.roles.names.length,
      "has features that do not fit its classes and numbers",
    );
    this.layOut();
    this.table.restore(saved.at("table"));
  }

  private get commandLength(): number {
    return KEYS + this.settings.entities.length + this.table.layout.numberCount;
  }

  private addEvent(kind: number, { keys, fields }: ReadEvent, time: number): void {
    const at = this.add(kind, time, keys);
    const { commands, numbers } = this;
    if (kind === READ) commands[at + 2] = this.roles.earliness;
    for (let number = 0; number < numbers.length; number++) {
      const value = fields[numbers[number]];
      commands[at + KEYS + keys.length + number] = typeof value === "number" ? value : Number.NaN;
    }
  }

  private add(kind: number, time: number, keys: readonly number[]): number {
    if (this.commandCount === MOST_COMMANDS) this.run();
    const { commands } = this;
    const at = this.commandCount++ * this.commandLength;
    commands[at] = kind;
    commands[at + 1] = time;
    for (let field = 0; field < keys.length; field++) commands[at + KEYS + field] = keys[field];
    return at;
  }

  /** Fits the table and the kernel's plan to the classes and numbers. No command may be waiting. */
  private layOut(): void {
    const { table, numbers } = this;
    const { names, reference } = this.roles;
    if (names.length > table.layout.classCount || numbers.length > table.layout.numberCount)
      table.widen({ classCount: names.length, numberCount: numbers.length });
    table.setReference(reference);
    this.features = listFeatures(this.groups, { entities: this.settings.entities, classes: names, reference, numbers });
    const plan = new Int32Array(12 * Math.ceil(this.features.length / 4));
    const floats = new Float32Array(plan.buffer);
    this.features.forEach(({ reading, coding }, feature) => {
      const at = 12 * (feature >> 2) + (feature & 3);
      plan[at] = reading;
      floats[at + 4] = coding.scale;
      floats[at + 8] = coding.offset;
    });
    this.plan.assign(plan);
    if (this.commands.length < MOST_COMMANDS * this.commandLength)
      this.commands = new Float64Array(MOST_COMMANDS * this.commandLength);
  }
}
