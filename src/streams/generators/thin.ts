import * as v from "valibot";
import { isLabel } from "../../features/classes.js";
import type { Label } from "../../features/row.js";
import { numberIn } from "../../learners/option-types.js";
import { checkedBatches, type Rows, type Stream } from "./batches.js";
import { checkOptions, randomFor, seedOption } from "./options.js";

export interface ThinOptions {
  /** The class to thin. */
  label: Label;
  /** The chance that a row of that class stays. */
  keep: number;
  /** Default 1. */
  seed?: number;
}

const entries = {
  label: v.custom<Label>(isLabel, "must be a string, a finite number or a boolean"),
  keep: numberIn(0, 1),
  seed: seedOption,
};

/**
 * Drops rows of one class at random. The rest keep their order.
 *
 * @example
 * thin(await readRows("mail.csv"), { label: "spam", keep: 0.1 });
 */
export function thin<Item, Name extends Label | null | undefined>(
  stream: Stream<Item, Name>,
  options: ThinOptions,
): AsyncIterable<Rows<Item, Name>> {
  const batches = checkedBatches(stream, "the stream");
  const { label, keep, seed } = checkOptions(entries, options, "thin");
  const isThinned = (name: Name): boolean => isLabel(name) && String(name) === String(label);
  return {
    async *[Symbol.asyncIterator]() {
      const random = randomFor(`thin ${label}`, seed);
      for await (const { rows, labels, weights } of batches()) {
        const stays = Array.from(labels, (name) => !isThinned(name) || random.fraction() < keep);
        const kept = <Value>(values: ArrayLike<Value>) => Array.from(values).filter((_, row) => stays[row]);
        yield { rows: kept(rows), labels: kept(labels), ...(weights && { weights: kept(weights) }) };
      }
    },
  };
}
