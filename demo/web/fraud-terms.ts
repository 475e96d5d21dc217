/** In milliseconds. */
export const DAY = 86_400_000;
/** A payment with no chargeback in this long is learned as fine. */
export const WAIT_DAYS = 7;
export const ALERTS_A_DAY = 10;
export const LISTED_DAYS = 14;
