import { type Format, formatNames } from "../../../src/streams/formats.js";
import type { FileSpelling } from "../worker/file-evaluation.js";
import { byId } from "./elements.js";

const FORMAT_TITLES: Readonly<Record<string, string>> = {
  jsonl: "JSON Lines",
  parquet: "Parquet",
  fasttext: "fastText",
};

/** Says how the file is written: its format, header, encoding and decimal mark. */
export class ReadingControls {
  readonly #format = byId<HTMLSelectElement>("file-format");
  readonly #header = byId<HTMLSelectElement>("file-header");
  readonly #encoding = byId<HTMLInputElement>("file-encoding");
  readonly #decimal = byId<HTMLSelectElement>("file-decimal");
  readonly #all = [this.#format, this.#header, this.#encoding, this.#decimal];

  constructor(onChange: () => void) {
    const titles = formatNames.map((name) => FORMAT_TITLES[name] ?? name.toUpperCase());
    for (const [at, name] of formatNames.entries()) this.#format.add(new Option(titles[at], name));
    byId("file-formats").textContent = `${titles.join(", ")}; text may be .gz`;
    for (const control of this.#all) control.onchange = onChange;
  }

  get choices(): FileSpelling {
    return {
      format: (this.#format.value as Format | "") || undefined,
      header: this.#header.value === "data" ? false : undefined,
      encoding: this.#encoding.value.trim() || undefined,
      decimal: (this.#decimal.value as FileSpelling["decimal"] | "") || undefined,
    };
  }

  /** For a new file. */
  reset(): void {
    for (const control of this.#all) Object.assign(control, { value: "", disabled: false });
  }
}
