import { attempt, byId } from "./elements.js";

interface Show {
  /** Starts from the beginning, and leaves a picture that is worth seeing while paused. */
  open(): Promise<void>;
  step(): Promise<void>;
  /** The least time from one step to the next. */
  milliseconds: number;
}

/** Plays a panel's stream while the panel is in sight, and works its Pause and Restart buttons. */
export class Player {
  readonly #toggle: HTMLElement;
  #isRunning = false;
  #isInSight = false;
  #isOpen = false;
  /** Whether a failure has stopped it, until the user asks again. */
  #hasFailed = false;
  #isBusy = false;
  #stepsWanted = 0;
  #lastStepAt = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly panel: string,
    private readonly show: Show,
  ) {
    this.#toggle = byId(`${panel}-toggle`);
    this.#toggle.onclick = () => (this.#isRunning ? this.pause() : this.run());
    byId(`${panel}-restart`).onclick = () => {
      this.#isOpen = this.#hasFailed = false;
      this.#stepsWanted = 0;
      this.#proceed();
    };
    new IntersectionObserver(
      (entries) => {
        this.#isInSight = entries[entries.length - 1].isIntersecting;
        this.#proceed();
      },
      { rootMargin: "-40px 0px" },
    ).observe(byId(panel));
    document.addEventListener("visibilitychange", () => this.#proceed());
    this.#setRunning(!matchMedia("(prefers-reduced-motion: reduce)").matches);
  }

  run(): void {
    this.#hasFailed = false;
    this.#lastStepAt = -Infinity;
    this.#setRunning(true);
  }

  pause(): void {
    this.#setRunning(false);
  }

  /** Takes one step, and stays paused. */
  step(): void {
    this.#hasFailed = false;
    this.#stepsWanted++;
    this.pause();
  }

  #setRunning(isRunning: boolean): void {
    this.#isRunning = isRunning;
    this.#toggle.textContent = isRunning ? "Pause" : "Run";
    this.#proceed();
  }

  /** Does whatever is due, or waits until it is. */
  #proceed(): void {
    clearTimeout(this.#timer);
    if (this.#isBusy || this.#hasFailed || !this.#isInSight || document.hidden) return;
    const wait = this.#lastStepAt + this.show.milliseconds - performance.now();
    if (!this.#isOpen) {
      this.#isOpen = true;
      this.#perform(async () => {
        await this.show.open();
        this.#lastStepAt = performance.now();
      });
    } else if (this.#stepsWanted > 0 || (this.#isRunning && wait <= 0)) {
      this.#stepsWanted = Math.max(0, this.#stepsWanted - 1);
      this.#lastStepAt = performance.now();
      this.#perform(() => this.show.step());
    } else if (this.#isRunning) this.#timer = setTimeout(() => this.#proceed(), wait);
  }

  async #perform(action: () => Promise<void>): Promise<void> {
    this.#isBusy = true;
    const succeeded = await attempt(this.panel, action);
    this.#isBusy = false;
    if (succeeded) return this.#proceed();
    // The worker's state may be gone with it.
    this.#hasFailed = true;
    this.#isOpen = false;
    this.#stepsWanted = 0;
    this.pause();
  }
}
