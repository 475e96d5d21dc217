import type { DriftEvent } from "../../../src/index.js";
import type { Marker } from "./chart.js";
import { element } from "./elements.js";
import { percent, whole } from "./figures.js";

const LISTED_EVENTS = 5;
/** Steps of the slider this close together are one move of it. */
const ONE_MOVE_ROWS = 10_000;

/** The race's latest events in words, and as markers for its charts. */
export class DriftList {
  markers: Marker[] = [];
  #lastShare: { marker: Marker; entry: HTMLElement } | undefined;

  constructor(private readonly list: HTMLElement) {}

  clear(): void {
    this.markers = [];
    this.list.replaceChildren();
  }

  addPattern(rows: number, pattern: number): void {
    this.#add({ rows, kind: "caused" }, pattern === 0 ? "The first fraud pattern returns" : "A new fraud pattern");
  }

  /** Only the share in force is listed, so that the slider cannot push the drifts off the list. */
  addShare(rows: number, share: number): void {
    const last = this.#lastShare;
    last?.entry.remove();
    if (last && rows - last.marker.rows < ONE_MOVE_ROWS)
      this.markers = this.markers.filter((one) => one !== last.marker);
    const marker: Marker = { rows, kind: "caused" };
    this.#lastShare = { marker, entry: this.#add(marker, `The rare share becomes ${percent(share)}`) };
  }

  addDetected(rows: number, { fields }: DriftEvent): void {
    const text = fields.length === 0 ? "Mistakes became more common" : `A change in ${fields.slice(0, 3).join(", ")}`;
    this.#add({ rows, kind: "detected" }, text);
  }

  dropMarkersBefore(rows: number): void {
    this.markers = this.markers.filter((marker) => marker.rows >= rows);
  }

  #add(marker: Marker, text: string): HTMLElement {
    this.markers.push(marker);
    const place = element("span", "note", `${marker.kind} at row ${whole(marker.rows)}`);
    const entry = element("li", marker.kind, text, " ", place);
    this.list.prepend(entry);
    this.list.children[LISTED_EVENTS]?.remove();
    return entry;
  }
}
