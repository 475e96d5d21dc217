import type { Rows } from "../../streams/table.js";
import { shellWord } from "../terminal/printable.js";
import { ColumnSample } from "./column-sample.js";
import { findIdColumns } from "./id-columns.js";
import { findTimeColumns } from "./time-columns.js";

/** Suggests the flags for an event log, to a user who ran one as a plain table. */
export class EventHint {
  readonly #sample = new ColumnSample();

  /** Only the first rows are looked at. */
  add(rows: Rows): void {
    this.#sample.add(rows);
  }

  /** The hint, if the rows have both a time and ids. */
  line(): string | undefined {
    const columns = this.#sample.columns();
    const times = findTimeColumns(columns);
    const time = times.find(({ isEventTime }) => isEventTime);
    if (time === undefined) return undefined;
    const ids = findIdColumns(columns.filter((column) => !times.some(({ name }) => name === column.name)));
    if (ids.length === 0) return undefined;
    const flags = [
      `--time ${shellWord(time.name)}`,
      ...(time.isPacked ? ["--date-order ymd"] : []),
      ...ids.map((name) => `--entity ${shellWord(name)}`),
    ];
    const names = ids.map((name) => JSON.stringify(name));
    const likeIds =
      ids.length > 1 ? `${names.slice(0, -1).join(", ")} and ${names.at(-1)} like ids` : `${names[0]} like an id`;
    return `hint: ${JSON.stringify(time.name)} looks like a time, and ${likeIds}; try ${flags.join(" ")} --delay 7d`;
  }
}
