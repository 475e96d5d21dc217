import fc from "fast-check";
import { expect, onTestFinished, vi } from "vitest";
import { Saved } from "../../src/storage/saved.js";
import { scratch } from "../../src/wasm/heap.js";
import { kernels } from "../../src/wasm/instance.js";
import { shortOrSoak } from "../soak.js";
import { join, split } from "./layout.js";

const numRuns = Number(process.env.MUTATION_RUNS ?? shortOrSoak(25, 2_000));
const seed = Number(process.env.MUTATION_SEED ?? 1);

const EXTREMES = [0, -1, 1, 2, 0.5, 255, 65_535, 1e9, 2 ** 31 - 1, 2 ** 53 - 1, 3e38, -3e38, 1e308, -1e308, 1e-320];
const number = fc.oneof(fc.constantFrom(...EXTREMES), fc.nat(40));
const mutation = fc.record({
  place: fc.noBias(fc.nat()),
  instance: fc.noBias(fc.nat()),
  index: fc.noBias(fc.nat()),
  action: fc.constantFrom("set", "nudge", "copy", "resize", "replace"),
  number,
  step: fc.constantFrom(-4, -1, 1, 4),
  value: fc.oneof(fc.constantFrom(undefined, null, true, false, "", [], {}), fc.jsonValue({ maxDepth: 1 })),
  unusual: fc.constantFrom(Number.NaN, Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY),
});

/** The file does not say which pairs are arrays, or of what type, so this watches a good file being read. */
function arrayTypes(bytes, load) {
  const spy = vi.spyOn(Saved.prototype, "array");
  load(bytes).dispose();
  const types = new Map(spy.mock.contexts.map(({ path }, call) => [path, spy.mock.calls[call][0]]));
  spy.mockRestore();
  return types;
}

/** Every value's keys, grouped by role, so that thirty trees get no more mutations than one count. */
function placesIn(bytes, load) {
  const types = arrayTypes(bytes, load);
  const roles = new Map();
  const visit = (value, keys, path) => {
    const role = path.replace(/\[\d+\]/g, "[]");
    if (keys.length > 0) roles.set(role, [...(roles.get(role) ?? []), { keys, path, type: types.get(path) }]);
    if (typeof value !== "object" || value === null) return;
    for (const [key, item] of Object.entries(value)) {
      visit(item, [...keys, key], Array.isArray(value) ? `${path}[${key}]` : `${path}.${key}`);
    }
  };
  visit(JSON.parse(split(bytes).json), [], "model");
  // An array has far more ways to be wrong than a number.
  return [...roles.values()].flatMap((places) => Array(places[0].type ? 4 : 1).fill(places));
}

function changeElements(values, { action, index, instance, number, step, unusual }) {
  const at = index % Math.max(1, values.length);
  if (action === "resize") {
    return values.constructor.from({ length: Math.max(0, values.length + step) }, (_, place) => values[place] ?? 0);
  }
  if (action === "nudge") values[at] += step;
  else if (action === "copy") values[at] = values[instance % values.length];
  else if (action === "set") values[at] = number;
  else if (step > 0) values.fill(number);
  else values[at] = unusual;
  return values;
}

function changeValue(old, other, { action, index, number, step, value }) {
  if (action === "copy") return other;
  if (action === "set") return number;
  if (action === "replace") return value;
  if (Array.isArray(old)) return step < 0 ? old.toSpliced(index % old.length, 1) : [...old, old[index % old.length]];
  return typeof old === "number" ? old + step : typeof old === "boolean" ? !old : value;
}

function mutate(bytes, roles, changes) {
  let { json, arrays } = split(bytes);
  const [original, root] = [JSON.parse(json), JSON.parse(json)];
  const follow = (from, keys) => keys.reduce((value, key) => value?.[key], from);
  const log = changes.map((change) => {
    const places = roles[change.place % roles.length];
    const { keys, path, type } = places[change.instance % places.length];
    const old = follow(original, keys);
    let replacement = changeValue(old, follow(original, places[change.index % places.length].keys), change);
    if (type !== undefined && change.index % 8 > 0) {
      const values = new type(Uint8Array.from(arrays.subarray(old[0], old[0] + old[1])).buffer);
      const changed = new Uint8Array(changeElements(values, { ...change, index: change.index >> 3 }).buffer);
      replacement = [arrays.length, changed.length];
      arrays = Buffer.concat([arrays, changed]);
    }
    const parent = follow(root, keys.slice(0, -1));
    // An earlier change may have taken it away.
    if (typeof parent === "object" && parent !== null) parent[keys.at(-1)] = structuredClone(replacement);
    return `${change.action} ${path}`;
  });
  return { file: join({ json: JSON.stringify(root), arrays }), log: log.join(", ") };
}

function trackBlocks() {
  const wasm = kernels();
  const { allocate, release } = wasm;
  const live = new Set();
  wasm.allocate = (bytes) => {
    const pointer = allocate(bytes);
    live.add(pointer);
    return pointer;
  };
  wasm.release = (pointer) => {
    live.delete(pointer);
    release(pointer);
  };
  onTestFinished(() => {
    Object.assign(wasm, { allocate, release });
  });
  return live;
}

/** Mutates a save of the bystander under a true checksum. Each file is refused with a `refusal`, or is usable. */
export function expectRefusedOrUsable({ bystander, predictOnly, load, refusal, expectUsable, runFactor = 1 }) {
  const before = Buffer.from(bystander.save());
  const bytes = bystander.save({ predictOnly });
  const roles = placesIn(bytes, load);
  const live = trackBlocks();
  const outcomes = new Set();

  const property = fc.property(fc.array(mutation, { minLength: 1, maxLength: 2 }), fc.context(), (changes, notes) => {
    const { file, log } = mutate(bytes, roles, changes);
    notes.log(log);
    live.clear();
    let model: { dispose(): void } | undefined;
    try {
      model = load(file);
    } catch (error) {
      expect(error.message).toMatch(refusal);
    }
    outcomes.add(model ? "loaded" : "refused");
    try {
      if (model) expectUsable(model);
    } finally {
      model?.dispose();
    }
    scratch.free();
    expect(live.size, "blocks left in the heap").toBe(0);
    expect(before.equals(bystander.save()), "the bystander is unchanged").toBe(true);
  });
  fc.assert(property, { seed, numRuns: Math.ceil(runFactor * numRuns), endOnFailure: true });
  expect(outcomes).toEqual(new Set(["loaded", "refused"]));
}
