import { LIMITS } from "../features/limits.js";

/** Stated in docs/limits.md. Each is named as its refusal words it. */
export const MAIL_LIMITS = {
  bytes: 40_000_000,
  lines: 1_000_000,
  "bytes of headers": 500_000,
  parts: 1_000,
  "levels of parts": 32,
  "levels of forwarded mail": 8,
  "addresses in forwarded mail": 10_000,
  "HTML elements": 200_000,
  "characters of text": LIMITS.textLength,
  "link hosts": LIMITS.arrayLength,
} as const;

export type MailLimit = keyof typeof MAIL_LIMITS;

export function pastLimit(limit: MailLimit): RangeError {
  return new RangeError(`the mail is past the limit of ${MAIL_LIMITS[limit]} ${limit}`);
}

export function checkLimit(limit: MailLimit, amount: number): void {
  if (amount > MAIL_LIMITS[limit]) throw pastLimit(limit);
}
