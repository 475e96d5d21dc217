import type { Attributes } from "./walk.js";

/** The CSS properties that can hide text, in lower case. */
export type Style = Record<string, string | undefined>;

const DECLARATION =
  /^\s*(display|visibility|opacity|font|font-size|color|background(?:-color|-image)?|overflow|(?:max-)?(?:height|width)|position|left|top|text-indent)\s*:([^!]*)(!\s*important)?/;
const COMMENT = /\/\*.*?(?:\*\/|$)/gs;
const SIMPLE_SELECTOR = /^([\w-]*)([.#][\w-]+)?$/;
/** Enough to read a value by, so that a long one does not cost its length for each element that it styles. */
const VALUE_LENGTH = 100;

/** A mail's rules for a tag, a class or an id, or for a tag with either. Other selectors, and rules under a condition, are passed over. */
export class Styles {
  /** By tag and then by class or id, either of which may be empty. */
  readonly #rulesByTag = new Map<string, Map<string, Style>>();

  constructor(sheet: string) {
    let depth = 0;
    let selectors = "";
    for (const [, text, brace] of sheet.replace(COMMENT, "").matchAll(/([^{}]*)([{}]|$)/g)) {
      // A statement such as @import may come before the selectors.
      if (brace === "{" && depth++ === 0) selectors = text.slice(text.lastIndexOf(";") + 1);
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
    const classes =
      read("class")
        ?.split(/\s+/)
        .map((each) => `.${each}`) ?? [];
    const ownRules = this.#rulesByTag.get(name);
    const id = `#${read("id") ?? ""}`;
    const anyRules = this.#rulesByTag.get("");
    const apply = (rule: Style | undefined): void => override(style, rule);
    apply(ownRules?.get(""));
    for (const selectors of [classes, [id]]) {
      for (const rules of [anyRules, ownRules]) for (const selector of selectors) apply(rules?.get(selector));
    }
    const inline = attributes.get("style");
    if (inline) apply(parseStyle(inline.replace(COMMENT, "")));
    for (const property in style) style[property] = style[property]?.replace(/!$/, "");
    return style;
  }

  #add(selectors: string, style: Style): void {
    for (const written of selectors.toLowerCase().split(",")) {
      const [selector, tag, rest = ""] = SIMPLE_SELECTOR.exec(written.trim()) ?? [];
      if (!selector) continue;
      const rules = this.#rulesByTag.get(tag) ?? new Map<string, Style>();
      const rule = rules.get(rest) ?? {};
      override(rule, style);
      this.#rulesByTag.set(tag, rules.set(rest, rule));
    }
  }
}

/** While styles are merged, an important value ends in "!", and yields only to another. */
function override(style: Style, later: Style = {}): void {
  for (const property in later) {
    if (later[property]?.endsWith("!") || !style[property]?.endsWith("!")) style[property] = later[property];
  }
}

function parseStyle(declarations: string): Style {
  const style: Style = {};
  for (const declaration of declarations.toLowerCase().split(";")) {
    const [, property, written, important] = DECLARATION.exec(declaration) ?? [];
    if (!property) continue;
    const value = written.trim().slice(0, VALUE_LENGTH);
    const mark = important ? "!" : "";
    const set = (name: string, to: string): void => override(style, { [name]: to + mark });
    if (property === "font") set("font-size", /(?<![\w.])(?:0\b(?!\.)|[\d.]+[a-z%]+)/.exec(value)?.[0] ?? "medium");
    else set(property.startsWith("background") ? "background" : property, value);
  }
  return style;
}
