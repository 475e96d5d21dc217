import { type Html, html } from "./html.js";
import type { Run } from "./run.js";

/** The style sheet's `--c0` and on. More learners than colours are told apart by dashes. */
const COLOURS = 7;
const DASHES = ["none", "7 4", "1 4", "10 4 1 4"];
/** More lines than this in colour cannot be followed. */
const LIT_AT_FIRST = 4;

/** Each learner's marks in its style, with the first on top. */
export function layers(marks: readonly Html[]): Html {
  return html`${marks.map((each, i) => html`<g class="s${i}">${each}</g>`).reverse()}`;
}

export const swatch = (i: number): Html => html`<svg class="swatch s${i}" aria-hidden="true"><path d="M1,5H23"/></svg>`;

/** One hidden box a learner, which that learner's name in every legend ticks or clears. */
export function switches(runs: readonly Run[]): Html {
  const boxes = runs.map(
    ({ result }, i) =>
      html`<input type="checkbox" id="s${i}" aria-label="${result.learner}"${i < LIT_AT_FIRST && " checked"}>`,
  );
  return html`<div class="switches" role="group" aria-label="Learners drawn in colour">${boxes}</div>`;
}

/** Every chart of several learners has its own, so that it can be read alone. */
export function legend(runs: readonly Run[]): Html | false {
  const names = runs.map(({ result }, i) => html`<label for="s${i}">${swatch(i)}${result.learner}</label>`);
  return runs.length > 1 && html`<div class="legend">${names}</div>`;
}

/** The legends work without a script: a learner whose box is clear fades to grey. */
export function seriesStyle(learners: number): string {
  return Array.from({ length: learners }, (_, i) => {
    const dash = DASHES[Math.floor(i / COLOURS) % DASHES.length];
    return `.s${i}{--c:var(--c${i % COLOURS});--dash:${dash}}
body:has(#s${i}:not(:checked)) :is(g,.legend *).s${i}{--c:var(--faded);--dash:none;--width:1px}
body:has(#s${i}:checked) [for=s${i}]{color:var(--ink);background:var(--panel)}
body:has(#s${i}:focus-visible) [for=s${i}]{outline:2px solid}`;
  }).join("");
}
