/** The readers' advice names flags of the command line. This is what to do for each on the page. */
const CONTROLS: Readonly<Record<string, string>> = {
  "--format": "choose one under Format",
  "--no-header": 'set First row to "data"',
  "--encoding": "type the name under Encoding",
  "--decimal": "choose one under Decimal mark",
  "--label": "choose one under Label column",
  "--field": "choose the Column and Its kind",
  "--ignore": 'set Its kind to "left out"',
};

export function inPageTerms(message: string): string {
  const advice = message.replace(/or ignore it$/, "or leave it out with --ignore");
  const steps = Object.entries(CONTROLS).flatMap(([flag, step]) =>
    advice.includes(` ${flag}`) ? [`for ${flag}, ${step}`] : [],
  );
  return steps.length === 0 ? advice : `${advice} (on this page: ${steps.join("; ")})`;
}
