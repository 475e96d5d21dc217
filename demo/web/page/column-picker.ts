import type { FieldKind } from "../../../src/index.js";
import type { FileRequest } from "../worker/file-evaluation.js";
import { byId } from "./elements.js";

type Role = FieldKind | "ignore";

/** Says how each column is read. Two lists serve any number of columns. */
export class ColumnPicker {
  readonly #column = byId<HTMLSelectElement>("file-column");
  readonly #role = byId<HTMLSelectElement>("file-role");
  readonly #roles = new Map<string, Role>();

  constructor(onChange: () => void) {
    this.#column.onchange = () => this.#showRole();
    this.#role.onchange = () => {
      const { value: name, selectedOptions } = this.#column;
      const role = this.#role.value as Role | "";
      if (role === "") this.#roles.delete(name);
      else this.#roles.set(name, role);
      selectedOptions[0].text = this.#titleOf(name);
      onChange();
    };
  }

  get choices(): Pick<FileRequest, "ignore" | "fields"> {
    const roles = [...this.#roles];
    return {
      ignore: roles.flatMap(([name, role]) => (role === "ignore" ? [name] : [])),
      fields: Object.fromEntries(roles.flatMap(([name, role]) => (role === "ignore" ? [] : [[name, role]]))),
    };
  }

  /** For a new file. */
  reset(): void {
    this.#roles.clear();
    this.offer([]);
  }

  /** A column that was given a role stays on the list, so that the choice is neither lost nor hidden. */
  offer(columns: readonly string[]): void {
    const shown = this.#column.value;
    this.#column.length = 0;
    for (const name of new Set([...columns, ...this.#roles.keys()])) {
      this.#column.add(new Option(this.#titleOf(name), name, false, name === shown));
    }
    this.#showRole();
  }

  /** Offers the column that an error names, which may first appear far into the file. */
  pointAt(name: string): void {
    if (!Array.from(this.#column.options).some(({ value }) => value === name)) this.#column.add(new Option(name, name));
    // Under the user's hands, the next arrow key would change another column than they meant.
    if (!this.#column.matches(":focus") && !this.#role.matches(":focus")) this.#column.value = name;
    this.#showRole();
  }

  #titleOf(name: string): string {
    const role = this.#roles.get(name);
    return role === undefined ? name : `${name} (${role === "ignore" ? "left out" : role})`;
  }

  #showRole(): void {
    this.#role.value = this.#roles.get(this.#column.value) ?? "";
    byId("file-columns").hidden = this.#column.length === 0;
  }
}
