import { ALERTS_A_DAY } from "../fraud-terms.js";
import type { Alert, DeskDay } from "../worker/fraud/casebook.js";
import { element } from "./elements.js";
import { date, money, percent } from "./figures.js";

export function outcomeOf({ chargedBackAt }: Alert, waitHasEnded: boolean): "fraud" | "fine" | "waiting" {
  return chargedBackAt !== undefined ? "fraud" : waitHasEnded ? "fine" : "waiting";
}

/** A day's alerts, each of which opens to its reasons. The rows outlive their contents, and so keep the focus. */
export class AlertList {
  readonly #rows = Array.from({ length: ALERTS_A_DAY }, () => {
    const [summary, body] = [element("summary", "alert"), element("div", "reasons")];
    return { summary, body, details: Object.assign(element("details", "", summary, body), { name: "alert" }) };
  });
  #shownDay: number | undefined;

  constructor(list: HTMLElement) {
    list.append(...this.#rows.map(({ details }) => element("li", "", details)));
  }

  show({ start, alerts }: DeskDay, waitHasEnded: boolean): void {
    for (const [place, { summary, body, details }] of this.#rows.entries()) {
      summary.replaceChildren(...cellsOf(alerts[place], waitHasEnded));
      body.replaceChildren(...reasonsOf(alerts[place]));
      if (start !== this.#shownDay) details.open = place === 0;
    }
    this.#shownDay = start;
  }

  focus(): void {
    this.#rows[0].summary.focus();
  }
}

function cellsOf(alert: Alert, waitHasEnded: boolean): HTMLElement[] {
  const { payment, score, chargedBackAt } = alert;
  const outcome = outcomeOf(alert, waitHasEnded);
  // The columns' headings are for the eye, so each cell names itself to a screen reader.
  const cell = (name: string, ...content: (Node | string)[]): HTMLElement =>
    element("span", name, element("span", "unseen", ` ${name} `), element("span", "", ...content));
  const scoreCell = cell("score", percent(score, 1));
  scoreCell.style.setProperty("--length", percent(score));
  const verdict = chargedBackAt === undefined ? outcome : `fraud, ${date(chargedBackAt)}`;
  return [
    cell("time", payment.time.slice(11, 16)),
    cell("card", payment.card),
    cell("merchant", payment.merchant, " ", element("span", "note", payment.category)),
    cell("amount", money(payment.amount)),
    scoreCell,
    cell("outcome", element("i", `mark ${outcome}`), verdict),
  ];
}

function reasonsOf({ id, payment: { device }, reasons }: Alert): HTMLElement[] {
  const lines = reasons.map(({ text, factor }) =>
    element(
      "li",
      "",
      element("b", "figure", `×${factor.toFixed(factor < 1.1 ? 2 : 1)}`),
      " ",
      element("span", "", text),
    ),
  );
  const how = device === null ? "in person" : `from device ${device}`;
  const key = reasons.length === 0 ? "No one fact raised its score." : "Each fact multiplied its odds of fraud:";
  return [element("p", "note", `Payment ${id}, ${how}. ${key}`), element("ul", "", ...lines)];
}
