import { fileURLToPath } from "node:url";

// The rows that scripts/write-parquet-fixtures.py writes.

export const fixture = (name) => fileURLToPath(new URL(`fixtures/${name}.parquet`, import.meta.url));

export const payments = Array.from({ length: 120 }, (_, i) => ({
  at: new Date(Date.UTC(2024, 0, 1, 0, i)).toISOString(),
  card: String(9007199254740993000n + BigInt(i % 9)),
  amount: i % 11 === 3 ? null : (((i * 37) % 100) + (i % 7 === 0 ? 60 : 0)) / 4,
  items: i % 5,
  shop: i % 13 === 5 ? null : ["north", "süd", "east"][i % 3],
  class: i % 7 === 0 ? "fraud" : "fine",
}));

export const nested = Array.from({ length: 300 }, (_, i) => ({
  user: { zip: 90000 + i, id: String(9007199254740993000n + BigInt(i)), tags: ["new", "eu", "new"].slice(0, i % 4) },
  items: i % 5 === 4 ? null : Array.from({ length: i % 3 }, (_, k) => ({ price: i + k / 2, sku: `s${k}` })),
  counts: Object.fromEntries(Object.entries({ a: i, b: 1 }).slice(0, i % 3)),
  review: { fraud: i % 2 === 0, by: "desk" },
}));
