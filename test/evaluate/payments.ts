export const HOUR = 3_600_000;
export const START = Date.UTC(2026, 0, 1);

/** A payment an hour. Only the card tells a fraud: two of the eleven are stolen. */
export function payments(length: number, from = 0) {
  const numbers = Array.from({ length }, (_, i) => from + i);
  const rows = numbers.map((i) => ({
    at: new Date(START + i * HOUR).toISOString(),
    card: `c${(i * 7) % 11}`,
    amount: 10 + ((i * 13) % 17),
  }));
  return { rows, labels: rows.map(({ card }): string | null => (card === "c0" || card === "c5" ? "fraud" : "fine")) };
}
