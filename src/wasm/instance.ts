import { decodeBinary } from "./binary-text.js";
import instructions from "./instructions.generated.json";
import type { Kernels } from "./kernels.js";
import locals from "./locals.generated.json";

let instance: Kernels | undefined;

/** The thread's one instance, made on first use. Chromium refuses a 125th live memory, so models share it. */
export function kernels(): Kernels {
  instance ??= instantiate();
  return instance;
}

function instantiate(): Kernels {
  if (typeof WebAssembly === "undefined") {
    throw new Error(
      "Skewstream needs WebAssembly, which is missing here; allow it in the browser's security settings, " +
        "or run Node without --jitless",
    );
  }
  const binary = decodeBinary([instructions, locals]);
  try {
    const { exports } = new WebAssembly.Instance(new WebAssembly.Module(binary));
    return { ...exports } as unknown as Kernels;
  } catch (cause) {
    throw new Error(explainFailure(binary, cause as Error), { cause });
  }
}

function explainFailure(binary: BufferSource, { name, message }: Error): string {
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
