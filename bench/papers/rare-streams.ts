import { type GenerateOptions, type GeneratorName, generate, thin } from "../../src/evaluate/index.js";
import type { PaperStream } from "./experiment.js";
import { firstRows, type Loader } from "./sources.js";

const PERCENTAGES = [1, 5, 10];
const ROWS = 12_000;

/** Concepts last a whole number of chunks in none of these, so that changes fall inside chunks too. */
const GENERATED: [GeneratorName, GenerateOptions][] = [
  ["sea", { drift: "abrupt", driftEvery: 3_100 }],
  ["hyperplane", { drift: "gradual", driftEvery: 3_100 }],
  ["rbf", { drift: "recurring", driftEvery: 1_900, speed: 0.02 }],
  ["stagger", { drift: "recurring", driftEvery: 1_900 }],
];
const REAL: [name: string, chunkSize: number][] = [
  ["electricity", 500],
  ["weather", 500],
  ["spam", 300],
];

function generated(name: string, generator: GeneratorName, options: GenerateOptions, chunkSize = 500): PaperStream {
  return {
    name,
    chunkSize,
    build: (seed) => firstRows(ROWS, generate(generator, { ...options, rows: ROWS, seed })),
  };
}

/** Generated and real streams, each at three rare shares. */
export function rareStreams(load: Loader): PaperStream[] {
  return PERCENTAGES.flatMap((percentage): PaperStream[] => {
    const rareShare = percentage / 100;
    const drawn = GENERATED.map(([name, options]) =>
      generated(`${name}-${percentage}%`, name, { ...options, rareShare }),
    );
    const real = REAL.map(([name, chunkSize]) => ({
      name: `${name}-${percentage}%`,
      chunkSize,
      build: async (seed: number) => {
        const stream = await load(name);
        const sizeOf = (wanted: string) => stream.labels.filter((label) => label === wanted).length;
        const [label, common] = [...new Set(stream.labels)].sort((a, b) => sizeOf(a) - sizeOf(b));
        const keep = ((sizeOf(common) / sizeOf(label)) * rareShare) / (1 - rareShare);
        return firstRows(ROWS, thin([stream], { label, keep, seed }));
      },
    }));
    return [...drawn, ...real];
  });
}

/** Each generator's own recurring drift: three concepts, which take three turns each. */
export function recurringStreams(): PaperStream[] {
  return PERCENTAGES.flatMap((percentage) =>
    GENERATED.map(([name]) =>
      generated(`${name}-recurring-${percentage}%`, name, { drift: "recurring", rareShare: percentage / 100 }),
    ),
  );
}

/** No default was chosen with sight of these. Keep it so: they show whether a gain holds on other streams. */
export function heldOutStreams(): PaperStream[] {
  const recurring = { drift: "recurring", driftEvery: 1_700 } as const;
  return [
    generated("sea-gradual-noisy", "sea", { drift: "gradual", rareShare: 0.04, noise: 0.01 }),
    generated("sea-recurring-small-chunks", "sea", { ...recurring, rareShare: 0.03 }, 200),
    generated("stagger-abrupt", "stagger", { drift: "abrupt", driftEvery: 2_300, rareShare: 0.02 }),
    generated("stagger-recurring-gradual", "stagger", { ...recurring, driftWidth: 600, rareShare: 0.03 }, 250),
    generated("hyperplane-20-fields", "hyperplane", {
      drift: "abrupt",
      driftEvery: 4_300,
      features: 20,
      rareShare: 0.03,
    }),
    generated("hyperplane-recurring-5-fields", "hyperplane", { ...recurring, features: 5, rareShare: 0.02 }, 250),
    generated("hyperplane-turning", "hyperplane", { drift: "none", speed: 0.3, rareShare: [0.1, 0.01] }),
    generated("rbf-still-noisy", "rbf", { drift: "none", speed: 0, rareShare: 0.03, noise: 0.005 }),
    generated("rbf-gradual-30-fields", "rbf", { drift: "gradual", features: 30, rareShare: 0.02 }, 1_000),
    generated("rbf-recurring-6-fields", "rbf", { ...recurring, features: 6, speed: 0, rareShare: 0.03 }, 300),
  ];
}
