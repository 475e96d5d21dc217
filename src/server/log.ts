/** Nothing that is logged may hold a row's contents, an id or a token. */
export type Log = (level: "info" | "warn" | "error", msg: string, details?: Record<string, unknown>) => void;

export const logToStandardError: Log = (level, msg, details) => {
  console.error(JSON.stringify({ time: new Date().toISOString(), level, msg, ...details }));
};
