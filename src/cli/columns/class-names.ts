import { LabelReader } from "../../streams/columns/label-column.js";
import { FileError, locate, quoteList } from "../../streams/file-error.js";
import { parseDecimal } from "../../streams/numbers/numbers.js";

/**
 * A file's first label decides whether `1.0` is the class "1". This spells a later file's labels as if they had
 * followed the model's own in one file.
 */
export class ClassNames {
  readonly #labels: LabelReader;
  readonly #modelIsNumeric: boolean;
  #fileIsNumeric: boolean | undefined;

  constructor(
    private readonly classes: readonly string[],
    private readonly file: string,
    private readonly column: string,
    warn: (message: string) => void,
  ) {
    this.#modelIsNumeric = isNumeric(classes[0] ?? "");
    this.#labels = new LabelReader({
      file,
      label: column,
      fields: new Map(),
      ignore: new Set(),
      // The model's own classes are on no line, and have had their warnings.
      warn: (reason, line) => line && warn(locate(reason, file, line, column)),
    });
    for (const name of classes) this.#labels.read(name, 0, column);
  }

  spell(label: string, line: number): string {
    if (this.classes.length === 0) return label;
    this.#fileIsNumeric ??= isNumeric(label);
    const known = this.#fileIsNumeric || this.#modelIsNumeric ? this.#findByValue(label, line) : undefined;
    return known ?? this.#labels.read(label, line, this.column) ?? label;
  }

  #findByValue(label: string, line: number): string | undefined {
    if (!isNumeric(label)) return undefined;
    const value = parseDecimal(label);
    const equal = this.classes.filter((name) => parseDecimal(name) === value);
    if (equal.length <= 1) return equal[0];
    const reason = `the label could be any of the model's classes ${quoteList(equal)}, as this file's labels start with a number`;
    throw new FileError(reason, this.file, line, this.column);
  }
}

function isNumeric(label: string): boolean {
  return Math.abs(parseDecimal(label)) <= Number.MAX_SAFE_INTEGER;
}
