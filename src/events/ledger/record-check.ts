import { LIMITS } from "../../features/limits.js";
import { RowList } from "../../features/row-source.js";
import { isRecord } from "../../features/type-guards.js";
import { checkWeight } from "../../features/weight.js";
import { type Classifier, internalsOf } from "../../model/classifier.js";
import type { Records, Verdict } from "./records.js";

/** Tells whether a loaded record, with its label if it has one, is one that the model will take when its time comes. */
export function recordCheck(
  records: Records,
  model: Classifier,
  classCount: number,
): (record: Uint8Array, verdict?: Verdict) => boolean {
  const { encoder } = internalsOf(model);
  return (record, verdict) => {
    if (!records.isWellFormed(record) || (verdict !== undefined && verdict.label >= classCount)) return false;
    try {
      if (verdict !== undefined) checkWeight(Math.max(LIMITS.leastWeight, verdict.weight), encoder.weightRefuser);
      const row = records.rowOf(record);
      encoder.encode(new RowList([row.fields]), 0, 1);
      return isRecord(row.fields);
    } catch {
      return false;
    }
  };
}
