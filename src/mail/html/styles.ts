import type { Attributes } from "./walk.js";

/** The CSS properties that can hide text, in lower case. */
export type Style = Record<string, string | undefined>;

const DECLARATION =
  /^\s*(display|visibility|opacity|font|font-size|color|background(?:-color|-image)?|overflow|(?:max-)?(?:height|width)|position|left|top|text-indent)\s*:([^!]*)/;
const COMMENT = /\/\*.*?(?:\*\/|$)/gs;
const SIMPLE_SELECTOR = /^[.#]?[\w-]+$/;
/** Enough to read a value by, so that a long one does not cost its length for each element that it styles. */
const VALUE_LENGTH = 100;

/** A mail's rules for a tag, a class or an id. Other selectors, and rules under a condition, are passed over. */
export class Styles {
  readonly #rules = new Map<string, Style>();

  constructor(sheet: string) {
    let depth = 0;
    let selectors = "";
    for (const [, text, brace] of sheet.replace(COMMENT, "").matchAll(/([^{}]*)([{}]|$)/g)) {
      if (brace === "{" && depth++ === 0) selectors = text;
      if (brace === "}" && depth > 0 && --depth === 0) this.#add(selectors, parseStyle(text));
    }
  }

  of(name: string, attributes: Attributes): Style {
    const read = (attribute: string): string | undefined => attributes.get(attribute)?.toLowerCase();
    const style: Style = {
      display: attributes.has("hidden") ? "none" : undefined,
      color: name === "font" ? read("color") : name === "body" ? read("text") : name === "a" ? "link" : undefined,
      background: attributes.has("background") ? "image" : read("bgcolor"),
      "font-size": name === "font" && attributes.has("size") ? "medium" : undefined,
    };
    const classes = read("class")?.split(/\s+/) ?? [];
    for (const selector of [name, ...classes.map((each) => `.${each}`), `#${read("id") ?? ""}`]) {
      Object.assign(style, this.#rules.get(selector));
    }
    const inline = attributes.get("style");
    return inline ? Object.assign(style, parseStyle(inline.replace(COMMENT, ""))) : style;
  }

  #add(selectors: string, style: Style): void {
    for (const written of selectors.toLowerCase().split(",")) {
      const selector = written.trim();
      if (SIMPLE_SELECTOR.test(selector)) this.#rules.set(selector, { ...this.#rules.get(selector), ...style });
    }
  }
}

function parseStyle(declarations: string): Style {
  const style: Style = {};
  for (const declaration of declarations.toLowerCase().split(";")) {
    const [, property, written] = DECLARATION.exec(declaration) ?? [];
    if (!property) continue;
    const value = written.trim().slice(0, VALUE_LENGTH);
    if (property === "font") style["font-size"] = /(?<![\w.])(?:0\b(?!\.)|[\d.]+[a-z%]+)/.exec(value)?.[0] ?? "medium";
    else style[property.startsWith("background") ? "background" : property] = value;
  }
  return style;
}
