import { binaryText } from "./binary.generated.js";
import { decodeBinary } from "./binary-text.js";
import type { Kernels } from "./kernels.js";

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
  const binary = decodeBinary(binaryText);
  try {
    const { exports } = new WebAssembly.Instance(new WebAssembly.Module(binary), { env: { abort } });
    return { ...exports } as unknown as Kernels;
  } catch (cause) {
    throw new Error(explainFailure(binary, cause as Error), { cause });
  }
}

/** The module's one import, which its allocator calls when it is asked for too large a block. */
function abort(): never {
  throw new Error("a WebAssembly kernel aborted");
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
