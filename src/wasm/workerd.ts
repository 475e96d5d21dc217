/** Whether this is workerd, the runtime of Cloudflare Workers. An older compatibility date has no `navigator` to ask. */
export const IN_WORKERD = "WebSocketPair" in globalThis;

/**
 * workerd compiles only the `.wasm` files that are uploaded with a Worker. The package's entries for it, which
 * scripts/workerd-entries.ts writes, import those files and put them here by name.
 */
export const precompiled = new Map<string, WebAssembly.Module>();
