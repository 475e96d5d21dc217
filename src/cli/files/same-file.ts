import { type BigIntStats, statSync } from "node:fs";

/** Refuses an output that is an input under any name. */
export function checkSparesInput(flag: string, outputPath: string, inputPaths: readonly string[]): void {
  const stat = (path: string): BigIntStats | undefined => statSync(path, { bigint: true, throwIfNoEntry: false });
  for (const inputPath of inputPaths.filter((path) => path !== "-")) {
    const [output, input] = [stat(outputPath), stat(inputPath)];
    if (output && output.dev === input?.dev && output.ino === input.ino) {
      throw new Error(`${flag} would overwrite the input, ${inputPath}`);
    }
  }
}
