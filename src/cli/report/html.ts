import { printable } from "../terminal/printable.js";

const MAX_NAME_CHARACTERS = 60;

/** Markup that `html` made, and so may be trusted. */
export class Html {
  constructor(readonly markup: string) {}
}

type Content = Html | string | number | false | readonly Content[];

/** A template that escapes every value, for text and quoted attributes alike. Line breaks in it become spaces. */
export function html(parts: TemplateStringsArray, ...values: Content[]): Html {
  return new Html(parts.map((part, i) => part.replace(/\n\s*/g, " ") + render(values[i] ?? false)).join(""));
}

function render(content: Content): string {
  if (content === false) return "";
  if (content instanceof Html) return content.markup;
  if (typeof content === "object") return content.map(render).join("");
  return printable(String(content)).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** A name from the data, cut in the middle: long names tend to differ at one end. */
export function shorten(name: string): string {
  const characters = [...name];
  if (characters.length <= MAX_NAME_CHARACTERS) return name === "" ? '""' : name;
  const half = MAX_NAME_CHARACTERS / 2;
  return [...characters.slice(0, half), "…", ...characters.slice(1 - half)].join("");
}

/** `bdi` keeps a right-to-left name from reordering the words around it. */
export const nameOf = (name: string): Html => html`<bdi>${shorten(name)}</bdi>`;

/** For a sentence, where a bare name would read as one of its words. */
export const theClass = (name: string): Html => html`the class “${nameOf(name)}”`;
