import { DailyTop, Day, TopRows } from "../../evaluate/daily-top.js";
import { Ranking, ScoreList } from "../../evaluate/ranking.js";
import { Recording } from "../../evaluate/recording.js";
import { ScoreSheet } from "../../evaluate/score-sheet.js";
import { Tally } from "../../evaluate/tally.js";
import { Timeline } from "../../evaluate/timeline.js";

/** All that a report reads. */
const PROTOTYPES: object[] = [ScoreSheet, Ranking, ScoreList, Tally, DailyTop, Day, TopRows, Recording, Timeline].map(
  ({ prototype }) => prototype,
);

/** A message between threads keeps objects' identities but not their classes, so those are listed beside it. */
export interface Parcel<Content> {
  content: Content;
  instances: [instance: object, prototype: number][];
}

export function wrap<Content extends object>(content: Content): Parcel<Content> {
  const instances: Parcel<Content>["instances"] = [];
  // A Set's iterator also visits what is added meanwhile.
  const objects = new Set<object>([content]);
  for (const object of objects) {
    const prototype = PROTOTYPES.indexOf(Object.getPrototypeOf(object));
    if (prototype >= 0) instances.push([object, prototype]);
    for (const part of object instanceof Map ? object.values() : Object.values(object)) {
      if (typeof part === "object" && part !== null && !ArrayBuffer.isView(part)) objects.add(part);
    }
  }
  return { content, instances };
}

export function unwrap<Content>({ content, instances }: Parcel<Content>): Content {
  for (const [instance, prototype] of instances) Object.setPrototypeOf(instance, PROTOTYPES[prototype]);
  return content;
}
