import type { FileRequest } from "../worker/file-evaluation.js";

/** The command that gives the page's figures, for a POSIX shell in the file's folder. */
export function evaluateCommand(request: FileRequest, chunkSize: number): string {
  const { file, format, header, encoding, decimal, label, ignore, fields, learners } = request;
  const flags: [flag: string, value: string | undefined][] = [
    ["--chunk", String(chunkSize)],
    ["--format", format],
    ["--encoding", encoding],
    ["--decimal", decimal],
    ["--label", label],
    ...ignore.map((name): [string, string] => ["--ignore", name]),
    ...Object.entries(fields).map(([name, kind]): [string, string] => ["--field", `${name}=${kind}`]),
    ...learners.map((learner): [string, string] => ["--learner", learner]),
  ];
  // A leading dash would make the name a flag.
  const path = file.name.replace(/^-/, "./-");
  const words = flags.flatMap(([flag, value]) => (value === undefined ? [] : [flag, shellWord(value)]));
  return ["npx skewstream evaluate", shellWord(path), ...(header === false ? ["--no-header"] : []), ...words].join(" ");
}

function shellWord(text: string): string {
  return /^[\w.][\w./=-]*$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
