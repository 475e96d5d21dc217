import { Tokenizer } from "htmlparser2";
import { checkLimit } from "../limits.js";

export type Attributes = ReadonlyMap<string, string>;

export interface Visitor {
  open(name: string, attributes: Attributes): void;
  /** Closes the innermost open element. */
  close(name: string): void;
  text(text: string): void;
}

const names = (list: string): ReadonlySet<string> => new Set(list.split(" "));

const VOID = names(
  "area base basefont bgsound br col embed frame hr image img input keygen link meta param source track wbr",
);
const TABLE_PARTS = names("caption tbody td tfoot th thead tr");
export const BLOCKS = names(
  "address article aside blockquote center dd details dialog dir div dl dt fieldset figcaption figure footer form " +
    "h1 h2 h3 h4 h5 h6 header hgroup hr legend li listing main menu nav ol p pre section summary table ul xmp " +
    [...TABLE_PARTS].join(" "),
);

/** A start tag ends an open sibling, unless a new parent has been opened inside that one. */
const SIBLINGS: ReadonlyMap<string, [siblings: string[], parents: string[]]> = new Map([
  ["a", [["a"], ["table"]]],
  ["li", [["li"], ["ul", "ol", "table"]]],
  [
    "dd",
    [
      ["dd", "dt"],
      ["dl", "table"],
    ],
  ],
  [
    "dt",
    [
      ["dd", "dt"],
      ["dl", "table"],
    ],
  ],
  ["td", [["td", "th"], ["table"]]],
  ["th", [["td", "th"], ["table"]]],
  ["tr", [["td", "th", "tr"], ["table"]]],
]);

/** htmlparser2's own stack costs its depth for every tag, and mail is full of tags that are never closed. */
class OpenElements {
  readonly #stack: string[] = [];
  readonly #depthsByName = new Map<string, number[]>();
  count = 0;

  constructor(private readonly visitor: Visitor) {}

  start(name: string, attributes: Attributes): void {
    checkLimit("HTML elements", ++this.count);
    if (TABLE_PARTS.has(name) && this.#depthOf("table") < 0) return;
    if (BLOCKS.has(name)) this.#endSiblings(["p"], ["table"]);
    const rule = SIBLINGS.get(name);
    if (rule) this.#endSiblings(...rule);
    const depths = this.#depthsByName.get(name) ?? [];
    depths.push(this.#stack.length);
    this.#depthsByName.set(name, depths);
    this.#stack.push(name);
    this.visitor.open(name, attributes);
    if (VOID.has(name)) this.end(name);
  }

  end(name: string): void {
    const depth = this.#depthOf(name);
    if (depth < 0) return;
    for (const closed of this.#stack.splice(depth).reverse()) {
      this.#depthsByName.get(closed)?.pop();
      this.visitor.close(closed);
    }
  }

  /** As in a browser, `</br>` and a lone `</p>` make their element. */
  endTag(name: string): void {
    if ((name === "br" || name === "p") && this.#depthOf(name) < 0) this.start(name, new Map());
    this.end(name);
  }

  #endSiblings(siblings: string[], parents: string[]): void {
    const parentDepth = Math.max(...parents.map((parent) => this.#depthOf(parent)));
    for (const sibling of siblings) if (this.#depthOf(sibling) > parentDepth) this.end(sibling);
  }

  #depthOf(name: string): number {
    return this.#depthsByName.get(name)?.at(-1) ?? -1;
  }
}

/** Visits the elements and the decoded text in order, in time that is linear in the length, and counts the elements. */
export function walkHtml(html: string, visitor: Visitor): number {
  const elements = new OpenElements(visitor);
  const nameAt = (start: number, end: number): string => html.slice(start, end).toLowerCase();
  let [tag, attribute, value] = ["", "", ""];
  let attributes = new Map<string, string>();
  const startTag = (): void => elements.start(tag, attributes);
  const skip = (): void => {};
  const tokenizer = new Tokenizer(
    {},
    {
      onopentagname(start, end) {
        tag = nameAt(start, end);
        attributes = new Map();
      },
      onattribname(start, end) {
        attribute = nameAt(start, end);
        value = "";
      },
      onattribdata(start, end) {
        value += html.slice(start, end);
      },
      onattribentity(codePoint) {
        value += String.fromCodePoint(codePoint);
      },
      onattribend() {
        if (!attributes.has(attribute)) attributes.set(attribute, value);
      },
      onopentagend: startTag,
      onselfclosingtag: startTag,
      onclosetag: (start, end) => elements.endTag(nameAt(start, end)),
      ontext: (start, end) => visitor.text(html.slice(start, end)),
      ontextentity: (codePoint) => visitor.text(String.fromCodePoint(codePoint)),
      oncdata: skip,
      oncomment: skip,
      ondeclaration: skip,
      onprocessinginstruction: skip,
      onend: skip,
    },
  );
  tokenizer.write(html);
  tokenizer.end();
  return elements.count;
}
