import { checkLimit } from "../limits.js";
import { type Appearance, BLANK_PAGE, inherit, showsText } from "./appearance.js";
import { Styles } from "./styles.js";
import { BLOCKS, walkHtml } from "./walk.js";

const LINKS = new Set(["a", "area", "base"]);
const NEVER_SHOWN = new Set(["script", "style", "title", "template", "iframe", "noembed", "noframes", "datalist"]);

/** The text that a reader of this HTML sees, a line a block, and where each link or form leads. */
export function visibleContent(html: string): { text: string; links: string[]; elements: number } {
  const sheet = styleSheet(html);
  const styles = new Styles(sheet);
  const knowsColours = !/color|background/i.test(sheet);
  const ancestors: Appearance[] = [];
  let current = BLANK_PAGE;
  const lines = new Lines();
  const links: string[] = [];
  const breakAt = (name: string): void => {
    if (!current.isRemoved && (BLOCKS.has(name) || name === "br" || name === "option")) lines.end();
  };
  const elements = walkHtml(html, {
    open(name, attributes) {
      ancestors.push(current);
      current = inherit(current, NEVER_SHOWN.has(name) ? { display: "none" } : styles.of(name, attributes));
      breakAt(name);
      const href = name === "form" ? attributes.get("action") : LINKS.has(name) && attributes.get("href");
      if (href && !current.isRemoved) links.push(href);
    },
    close(name) {
      breakAt(name);
      current = ancestors.pop() ?? BLANK_PAGE;
    },
    text(text) {
      if (showsText(current, knowsColours)) lines.add(text);
      // Text that cannot be seen, but takes up room, parts the words around it.
      else if (!current.isRemoved && showsText({ ...BLANK_PAGE, fontPixels: current.fontPixels }, true)) lines.add(" ");
    },
  });
  return { text: lines.text, links, elements };
}

/** A sheet also applies to the elements before it, so it takes a pass of its own. */
function styleSheet(html: string): string {
  if (!/<style/i.test(html)) return "";
  let sheet = "";
  let isInSheet = false;
  walkHtml(html, {
    open(name, attributes) {
      isInSheet = name === "style" && /^(all|screen)?$/i.test(attributes.get("media") ?? "");
    },
    close() {
      isInSheet = false;
    },
    text(text) {
      if (isInSheet) sheet += text;
    },
  });
  return sheet.replace(/<!--|-->/g, "");
}

/** Collapses white space as a browser does. */
class Lines {
  text = "";
  #gap = "";

  add(piece: string): void {
    const spaced = piece.replace(/[ \t\n\r\f\u00a0]+/g, " ");
    const words = spaced.replace(/^ | $/g, "");
    if (spaced.startsWith(" ")) this.#gap ||= " ";
    if (words === "") return;
    this.text += this.text === "" ? words : this.#gap + words;
    this.#gap = spaced.endsWith(" ") ? " " : "";
    checkLimit("characters of text", this.text.length);
  }

  end(): void {
    this.#gap = "\n";
  }
}
