import { Random } from "../../src/math/random.js";
import { normal, numberedFields } from "../../src/streams/generators/concept.js";
import { vectorOf } from "../../src/streams/generators/vectors.js";
import type { StreamRows } from "../suite.js";
import { autoregress, normals, recorded } from "./sampling.js";

export interface SensorSettings {
  readonly seed: number;
  /** The rows of each batch. Sensors age a little within a batch, and much between two. */
  readonly batches: readonly number[];
  /** The mean number of rows before the gas is drawn again. */
  readonly run: number;
  /** The spread of a batch's change in a sensor's log gain. */
  readonly drift: number;
}

const GASES = ["ethanol", "ethylene", "ammonia", "acetaldehyde", "acetone", "toluene"];
const SENSORS = 16;
const SENSOR_TYPES = 4;
/** A sensor's readings: its steady response, raw and relative, and three rising and three falling transients. */
const SCALES = [50_000, 6, 13, 19, 27, -9, -14, -50];
const READINGS = SENSORS * SCALES.length;
/** Parts per million. */
const CONCENTRATIONS = [10, 25, 50, 75, 100, 150, 200, 300, 500];

/** An array of 16 ageing gas sensors, as 128 numbers, and which of six gases it met. After the UCI gas sensor drift data. */
export function sensorStream({ seed, batches, run, drift }: SensorSettings): StreamRows {
  const random = new Random(seed);
  // Responses multiply, so all of these are logarithms.
  let gains = pattern(0.5, random);
  let signatures = GASES.map(() => pattern(0.13, random));
  const exponents = pattern(0.07, random).map((offset) => 0.75 + offset);
  const humidityEffects = pattern(0.09, random);
  const temperatureEffects = pattern(0.09, random);
  const potencies = normals(GASES.length, 0.35, random);
  const stream: StreamRows = { rows: [], labels: [] };
  let [humidity, temperature] = normals(2, 1, random);

  for (const rows of batches) {
    const ageing = pattern(drift / 2, random);
    const shares = vectorOf(GASES.length, () => Math.exp(0.7 * normal(random)));
    let gas = drawWeighted(shares, random);
    for (let row = 0; row < rows; row++) {
      if (random.fraction() < 1 / run) gas = drawWeighted(shares, random);
      humidity = autoregress(humidity, 0.9, random);
      temperature = autoregress(temperature, 0.98, random);
      const concentration = CONCENTRATIONS[Math.floor(random.fraction() * CONCENTRATIONS.length)];
      const dose = Math.log(concentration / 100) + potencies[gas] + 0.1 * normal(random);
      const readings = pattern(0.05, random).map((noise, at) => {
        const air = humidity * humidityEffects[at] + temperature * temperatureEffects[at];
        const gain = gains[at] + (ageing[at] * row) / rows;
        const response = Math.exp(gain + signatures[gas][at] + exponents[at] * dose + air + noise);
        return recorded(SCALES[at % SCALES.length] * (response + 0.015 * normal(random)), 4);
      });
      stream.rows.push(numberedFields(readings));
      stream.labels.push(GASES[gas]);
    }
    gains = add(add(gains, ageing), pattern(drift, random));
    signatures = signatures.map((signature) => add(signature, pattern(drift / 4, random)));
  }
  return stream;
}

/** A number for each reading, mostly shared between sensors of a type and between the readings of a sensor. */
function pattern(deviation: number, random: Random): number[] {
  const byType = normals(SENSOR_TYPES, 0.75, random);
  const bySensor = normals(SENSORS, 0.45, random);
  const byReading = normals(SCALES.length, 0.4, random);
  return normals(READINGS, 0.25, random).map((own, at) => {
    const sensor = Math.floor(at / SCALES.length);
    return deviation * (byType[sensor % SENSOR_TYPES] + bySensor[sensor] + byReading[at % SCALES.length] + own);
  });
}

function add(a: readonly number[], b: readonly number[]): number[] {
  return a.map((value, at) => value + b[at]);
}

function drawWeighted(weights: readonly number[], random: Random): number {
  let rest = random.fraction() * weights.reduce((sum, weight) => sum + weight);
  let index = 0;
  while (index < weights.length - 1 && rest >= weights[index]) rest -= weights[index++];
  return index;
}
