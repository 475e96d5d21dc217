import { LISTED_DAYS, WAIT_DAYS } from "../fraud-terms.js";
import type { DeskDay } from "../worker/fraud/casebook.js";
import { outcomeOf } from "./alert-list.js";
import { element } from "./elements.js";
import { date } from "./figures.js";

/** What has become of each recent day's alerts. One day is chosen, as in any group of radio buttons. */
export class DayList {
  readonly #rows: { radio: HTMLInputElement; cells: HTMLElement }[];

  constructor(group: HTMLElement, onChoice: (age: number) => void) {
    this.#rows = Array.from({ length: LISTED_DAYS }, (_, age) => {
      const radio = Object.assign(element("input", "unseen"), { type: "radio", name: "day" });
      radio.onchange = () => onChoice(age);
      const cells = element("span", "day");
      group.append(element("label", "", radio, cells));
      return { radio, cells };
    });
  }

  /** Today comes first. */
  show(days: readonly DeskDay[], chosenAge: number): void {
    for (const [age, { radio, cells }] of this.#rows.entries()) {
      const { start, alerts, frauds, caught } = days[age];
      const marks = alerts.map((alert) => element("i", `mark ${outcomeOf(alert, age >= WAIT_DAYS)}`));
      radio.checked = age === chosenAge;
      cells.replaceChildren(
        element("span", "", age === 0 ? "Today" : date(start)),
        element("span", "marks", " ", ...marks),
        element("span", "note", frauds === 0 ? "no fraud yet" : `caught ${caught} of ${frauds}`),
      );
    }
  }
}
