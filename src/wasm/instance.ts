import { type BinaryText, decodeBinary } from "./binary-text.js";
import instructions from "./instructions.generated.json";
import type { Kernels } from "./kernels.js";
import locals from "./locals.generated.json";
import { IN_WORKERD, precompiled } from "./workerd.js";

let instance: Kernels | undefined;

/** The thread's one instance, made on first use. Chromium refuses a 125th live memory, so models share it. */
export function kernels(): Kernels {
  instance ??= instantiate("kernels.wasm", [instructions, locals]) as unknown as Kernels;
  return instance;
}

/** The exports of a module that the build ships both as `file` and as `text`. */
export function instantiate(file: string, text: BinaryText, imports?: WebAssembly.Imports): WebAssembly.Exports {
  if (typeof WebAssembly === "undefined") {
    throw new Error(
      "Skewstream needs WebAssembly, which is missing here; allow it in the browser's security settings, " +
        "or run Node without --jitless",
    );
  }
  try {
    const module = precompiled.get(file) ?? new WebAssembly.Module(decodeBinary(text));
    return { ...new WebAssembly.Instance(module, imports).exports };
  } catch (cause) {
    throw new Error(explainFailure(decodeBinary(text), cause as Error), { cause });
  }
}

function explainFailure(binary: BufferSource, { name, message }: Error): string {
  if (IN_WORKERD && name !== "RangeError") {
    return (
      "Skewstream is not allowed to compile WebAssembly here; " +
      "bundle with Wrangler, or with the 'workerd' export condition and .wasm files as modules"
    );
  }
  // No policy forbids validating, so this tells a missing feature from a refusal.
  if (!WebAssembly.validate(binary)) {
    return (
      "Skewstream needs WebAssembly SIMD, which is missing here; use Chrome 115, Firefox 102, Safari 16.4 or later, " +
      "on a processor with SSE4.1 or NEON"
    );
  }
  if (name === "CompileError" || name === "EvalError") {
    return (
      "Skewstream is not allowed to compile WebAssembly here; " +
      "add 'wasm-unsafe-eval' to script-src in the Content-Security-Policy"
    );
  }
  return `Skewstream could not start WebAssembly: ${message}`;
}
