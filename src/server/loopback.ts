const LOOPBACK = /^(localhost|127(\.\d{1,3}){3}|\[::1\])(:\d+)?$/i;

/** Of an IP address, or of a Host header. */
export function isLoopback(host: string): boolean {
  return host === "::1" || LOOPBACK.test(host);
}
