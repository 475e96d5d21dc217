import { LISTED_DAYS, WAIT_DAYS } from "../fraud-terms.js";
import type { DeskReport } from "../worker/fraud/casebook.js";
import { AlertList } from "./alert-list.js";
import { DayList } from "./day-list.js";
import { byId, element } from "./elements.js";
import { counted, percent, weekdayAndDate, whole } from "./figures.js";
import { JobRunner } from "./job-runner.js";
import { Player } from "./player.js";

/** Long enough to read a day's first reasons. */
const DAY_MILLISECONDS = 3_000;

export class FraudPanel {
  readonly #jobs = new JobRunner();
  readonly #progress = byId<HTMLProgressElement>("fraud-progress");
  readonly #alerts = new AlertList(byId("fraud-alerts"));
  readonly #days = new DayList(byId("fraud-days"), (age) => this.#choose(age));
  readonly player = new Player("fraud", {
    open: () => this.#open(),
    step: () => this.#nextDay(),
    milliseconds: DAY_MILLISECONDS,
  });
  #report: DeskReport | undefined;
  /** How many days ago the listed alerts were raised. */
  #age = 0;

  constructor() {
    byId("fraud-next").onclick = () => this.player.step();
    byId("fraud-back").onclick = () => {
      this.#choose(0);
      this.#alerts.focus();
    };
    // What someone has begun to read must not change under them.
    for (const id of ["fraud-alerts", "fraud-days"]) {
      for (const type of ["focusin", "click"]) byId(id).addEventListener(type, () => this.player.pause());
    }
    // On a phone, the alerts are out of sight of the days. Arrow keys also click, with no count.
    byId("fraud-days").onclick = ({ detail }) => {
      if (detail > 0) byId("fraud-heading").scrollIntoView({ block: "nearest" });
    };
  }

  async #open(): Promise<void> {
    const opening = byId("fraud-opening");
    this.#progress.value = 0;
    opening.hidden = false;
    byId("fraud-desk").hidden = true;
    try {
      this.#report = await this.#jobs.run("openDesk", undefined, (share) => {
        this.#progress.value = share;
      });
    } finally {
      opening.hidden = true;
    }
    byId("fraud-desk").hidden = false;
    this.#choose(0);
  }

  async #nextDay(): Promise<void> {
    this.#report = await this.#jobs.run("workDay");
    // An earlier day stays chosen while it is on the list, so that its chargebacks can be watched as they come.
    this.#choose(this.#age === 0 ? 0 : (this.#age + 1) % LISTED_DAYS);
  }

  #choose(age: number): void {
    this.#age = age;
    const { days, news, record } = this.#report as DeskReport;
    const [today] = days;
    byId("fraud-today").textContent = weekdayAndDate(today.start);
    byId("fraud-news").textContent =
      `${whole(today.payments)} payments and ${counted(news.chargebacks, "chargeback")} came today. ` +
      `Earlier alerts had caught ${news.caught} of those chargebacks.`;
    byId("fraud-day").textContent = age === 0 ? "Today's alerts" : `Alerts of ${weekdayAndDate(days[age].start)}`;
    byId("fraud-back").hidden = age === 0;
    this.#alerts.show(days[age], age >= WAIT_DAYS);
    this.#days.show(days, age);
    showRecord(record);
  }
}

function showRecord(record: DeskReport["record"]): void {
  const { days, alerts, payments, frauds, caught, fraudAmount, caughtAmount } = record;
  const tile = (part: number, all: number, meaning: string, detail: string): HTMLElement =>
    element(
      "li",
      "",
      element("strong", "", all === 0 ? "–" : percent(part / all)),
      ` ${meaning} `,
      element("span", "note", detail),
    );
  byId("fraud-span").textContent = `over the last ${days} days whose wait has ended`;
  byId("fraud-record").replaceChildren(
    tile(caught, alerts, "of alerts were fraud", `${percent(frauds / payments, 1)} by chance`),
    tile(caught, frauds, "of frauds were caught", `${caught} of ${frauds}`),
    tile(caughtAmount, fraudAmount, "of their value was caught", `${whole(caughtAmount)} of ${whole(fraudAmount)}`),
  );
}
