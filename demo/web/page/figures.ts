export const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 }).format;
export const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 }).format;
export const money = new Intl.NumberFormat("en", { minimumFractionDigits: 2 }).format;

const DATE = { day: "numeric", month: "short", timeZone: "UTC" } as const;
export const date = new Intl.DateTimeFormat("en", DATE).format;
export const weekdayAndDate = new Intl.DateTimeFormat("en", { ...DATE, weekday: "long" }).format;

export function percent(share: number, decimals = 0): string {
  return `${(100 * share).toFixed(decimals)}%`;
}

export function counted(count: number, noun: string): string {
  return `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;
}
