import { afterEach, describe, expect, test, vi } from "vitest";
import { Classifier } from "../../src/index.js";
import { LEARNERS } from "../../src/learners/registry.js";

const { Instance, Module, CompileError, validate } = WebAssembly;

/** A class whose constructor throws. */
const failing = (error: Error) =>
  class {
    constructor() {
      throw error;
    }
  };

const ENGINES = [
  ["no WebAssembly", undefined, /needs WebAssembly, which is missing/],
  ["no SIMD", { Instance, Module: failing(new CompileError("opcode")), validate: () => false }, /SIMD.*Safari 16\.4/],
  ["a policy", { Instance, Module: failing(new CompileError("refused")), validate }, /add 'wasm-unsafe-eval'/],
  ["no memory", { Module, Instance: failing(new RangeError("no room")), validate }, /start WebAssembly: no room/],
];

/** A copy of the core whose instance is not yet made. */
async function freshCore() {
  vi.resetModules();
  // The query gets past the bundle, which Node loads only once.
  return import("../../src/index.js?unbundled");
}

afterEach(() => vi.unstubAllGlobals());

describe.each(ENGINES)("with %s", (_title, engine, message) => {
  test("the first call that needs WASM says why, and the model stays whole", async () => {
    const core = await freshCore();
    vi.stubGlobal("WebAssembly", engine);
    const models = LEARNERS.map(({ name }) => new core.Classifier({ learner: name }));
    for (const model of models) {
      expect(() => model.learn({ links: 7 }, "spam")).toThrow(message);
      expect(() => model.observe(["Lunch?"])).toThrow(message);
      expect(() => model.predict("Lunch?")).toThrow(message);
      model.flush();
      expect(model.status()).toMatchObject({ learned: 0, classes: [], fields: {} });
    }
    vi.unstubAllGlobals();
    for (const model of models) {
      model.learn("Lunch?", "ham");
      expect(model.predict("Lunch?").label).toBe("ham");
    }
  });

  test("loading does not blame the file", async () => {
    const model = new Classifier();
    model.learn("Lunch?", "ham");
    const bytes = model.save();
    const core = await freshCore();
    vi.stubGlobal("WebAssembly", engine);
    expect(() => core.Classifier.load(bytes)).toThrow(new RegExp(`^Skewstream.*${message.source}`));
  });
});
