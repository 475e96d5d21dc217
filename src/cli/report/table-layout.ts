import type { Html } from "./html.js";

/** The padding and border of a cell, in digits. */
const CELL_MARGIN = 2;

export interface Table {
  readonly content: Html;
  /** The width that it needs, in digits. */
  readonly width: number;
}

/** `columns` holds the texts of each column. A figure never wraps, and the words that outgrow this estimate do. */
export function widthOf(columns: readonly (readonly string[])[]): number {
  return columns.reduce((sum, texts) => sum + CELL_MARGIN + Math.max(...texts.map(({ length }) => length)), 0);
}

/**
 * A table that scrolls sideways is cut at the edge, where a part of a number reads as a smaller one. So where a table
 * of this class has no room, each line wraps instead, and each cell shows its own heading.
 */
export function wrappingStyle(name: string, width: number): string {
  return `@container (width<${width}ch){
.${name},.${name} tbody{display:block}
.${name} tr{display:flex;flex-wrap:wrap;padding:4px 0;border-bottom:1px solid var(--rule)}
.${name} tr:first-child,.${name} td:not([data-heading]){display:none}
.${name} th[scope=row]{width:100%;max-width:none;font-weight:600}
.${name} td{display:flex;flex-direction:var(--cell-direction);min-width:var(--cell-width);column-gap:.5ch;padding:2px .5ch;text-align:left}
.${name} td::after{content:attr(data-heading);color:var(--cell-heading);font-size:11px;line-height:17px}}`;
}
