import PostalMime, { type Email } from "postal-mime";

export interface TextPart {
  kind: "plain" | "html" | "forwarded subject";
  text: string;
}

type Entry = { type: "text"; value: string } | { type: "subMessage"; value: Email };

/**
 * Keeps the text parts apart. The parser would join them, so that one part's markup could hide the next, and convert
 * each to the other kind, which takes seconds. It has no option for this, so its version is pinned.
 */
export class PartsParser extends PostalMime {
  /** For each part, or each set of alternatives. */
  declare private readonly textMap: Map<unknown, { plain?: Entry[]; html?: Entry[] }>;
  parts: TextPart[] = [];

  /** Replaces the parser's last step. */
  renderTextContent(): void {
    this.parts = [...this.textMap.values()].flatMap(({ plain = [], html = [] }) => {
      // Mail programs show the HTML where there is a choice, so the plain alternative is free to be a decoy.
      const kind = html.some(({ value }) => value) ? "html" : "plain";
      return (kind === "html" ? html : plain).map(
        ({ type, value }): TextPart =>
          type === "text" ? { kind, text: value } : { kind: "forwarded subject", text: value.subject ?? "" },
      );
    });
  }
}
