import { Random } from "../../src/math/random.js";
import { normal } from "../../src/streams/generators/concept.js";
import { dot } from "../../src/streams/generators/vectors.js";
import type { StreamRows } from "../suite.js";
import { autoregress, labelHighest, logisticNoise, normals, recorded } from "./sampling.js";

export interface SmogSettings {
  readonly seed: number;
  readonly rareShare: number;
  /** The share of days on which a group of instruments gives no readings. */
  readonly outages: number;
}

type Readings = Record<string, number>;

/** A day's weather, in standard deviations. */
interface Weather {
  readonly warmth: number;
  readonly wind: number;
  readonly humidity: number;
  readonly pressure: number;
  readonly sunshine: number;
  readonly inversion: number;
}

const DAYS = 2_500;
const HOURS = 24;
/** The mean, spread and decimals of what a sounding measures: temperature, humidity, two winds and a height. */
const SOUNDING_SCALES = [
  [6, 4, 1],
  [0.45, 0.12, 2],
  [5, 6, 2],
  [1, 6, 2],
  [3_100, 45, 0],
];
const SOUNDINGS = 18;

/** Daily weather as 70 numbers, and whether smog formed. After the UCI ozone level data. */
export function smogStream({ seed, rareShare, outages }: SmogSettings): StreamRows {
  const random = new Random(seed);
  const loadings = Array.from({ length: SOUNDINGS }, (_, index) => {
    const loading = normals(6, 0.25, random);
    loading[[0, 2, 1, 5, 3][index % SOUNDING_SCALES.length]] += 0.8;
    return loading;
  });
  const rows: Record<string, number | null>[] = [];
  const risks: number[] = [];
  let anomalies = normals(6, 1, random);
  for (let day = 0; day < DAYS; day++) {
    anomalies = anomalies.map((anomaly) => autoregress(anomaly, 0.55, random));
    const season = -Math.cos((2 * Math.PI * day) / 365.25);
    const weather = weatherOf(anomalies, season);
    const groups = [winds(weather, random), temperatures(weather, random), soundings(weather, loadings, random)];
    const cells = groups.flatMap((group) => {
      const lost = random.fraction() < outages;
      return Object.entries(group).map(([name, value]) => [name, lost ? null : value] as const);
    });
    rows.push(Object.fromEntries(cells));
    risks.push(riskOf(weather) + 0.3 * season + logisticNoise(random));
  }
  return { rows, labels: labelHighest(risks, rareShare, "smog", "clear") };
}

function weatherOf([warmth, wind, humidity, pressure, sun, inversion]: readonly number[], season: number): Weather {
  return {
    warmth: 1.1 * season + 0.6 * warmth,
    wind: 0.95 * wind - 0.4 * season,
    humidity,
    pressure: 0.9 * pressure - 0.5 * season,
    sunshine: 0.85 * sun - 0.5 * humidity,
    inversion,
  };
}

/** Sunshine and inversions show only in differences between readings, which warmth and wind dominate. */
function riskOf({ warmth, wind, humidity, sunshine, inversion }: Weather): number {
  const stagnantHeat = Math.max(0, warmth) * Math.max(0, -wind);
  return 0.55 * warmth - 0.85 * wind - 0.35 * humidity + 0.95 * sunshine + 0.6 * inversion + 0.2 * stagnantHeat;
}

/** `read` takes the daylight, from 0 before dawn to 1 in the afternoon, and an error that lasts for hours. */
function hourly(name: string, random: Random, read: (daylight: number, error: number) => number): Readings {
  const values: number[] = [];
  for (let hour = 0, error = normal(random); hour < HOURS; hour++) {
    error = autoregress(error, 0.85, random);
    values.push(recorded(read((1 - Math.cos((2 * Math.PI * (hour - 3)) / HOURS)) / 2, error), 1));
  }
  return {
    ...Object.fromEntries(values.map((value, hour) => [`${name}${hour}`, value])),
    [`${name}Peak`]: Math.max(...values),
    [`${name}Mean`]: recorded(values.reduce((sum, value) => sum + value) / HOURS, 1),
  };
}

function winds({ wind, inversion }: Weather, random: Random): Readings {
  return hourly("wind", random, (daylight, error) => {
    const calmNight = 0.2 * inversion * (1 - daylight);
    return (1.5 + 1.5 * daylight) * Math.exp(0.38 * wind - calmNight + 0.25 * error);
  });
}

function temperatures({ warmth, sunshine }: Weather, random: Random): Readings {
  return hourly(
    "temperature",
    random,
    (daylight, error) => 21 + 6.5 * warmth + (7 + 2.4 * sunshine) * (daylight - 0.5) + 0.9 * error,
  );
}

function soundings(weather: Weather, loadings: readonly number[][], random: Random): Readings {
  const factors = Object.values(weather);
  return Object.fromEntries(
    loadings.map((loading, index) => {
      const [mean, spread, decimals] = SOUNDING_SCALES[index % SOUNDING_SCALES.length];
      return [`sounding${index}`, recorded(mean + spread * (dot(loading, factors) + 0.5 * normal(random)), decimals)];
    }),
  );
}
