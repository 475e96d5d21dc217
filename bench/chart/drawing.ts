export const COLOURS = { ink: "#1f2328", muted: "#59636e", grid: "#e4e8ec", ours: "#c2410c" };
export const MIDDLE = 'text-anchor="middle"';

export const OURS = "auto";
const NAMES: Record<string, string> = {
  [OURS]: "Skewstream",
  lightgbm: "LightGBM, untuned",
  "lightgbm-balanced": "LightGBM, balanced",
  "lightgbm-tuned": "LightGBM",
  "logistic-tuned": "Logistic regression",
  vw: "Vowpal Wabbit, untuned",
  "vw-tuned": "Vowpal Wabbit",
  "moa-arf-10": "MOA ARF-10",
  "moa-srp-10": "MOA SRP-10",
  "river-arf": "River ARF-10",
  fasttext: "fastText",
};

export const nameOf = (tool: string): string => NAMES[tool] ?? tool;

export const styleOf = (tool: string): string =>
  tool === OURS ? `fill="${COLOURS.ours}" font-weight="bold"` : `fill="${COLOURS.ink}"`;

/** It has a background of its own, since an image cannot tell whether the page around it is dark. */
export function picture(title: string, width: number, height: number, elements: readonly string[]): string {
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" role="img" font-family="Helvetica, Arial, sans-serif" font-size="12" fill="${COLOURS.muted}">`,
    `<title>${title}</title>`,
    `<rect x="0.5" y="0.5" width="${width - 1}" height="${height - 1}" rx="8" fill="#fff" stroke="#d1d9e0"/>`,
    ...elements,
    "</svg>\n",
  ].join("\n");
}

export const heading = (title: string, subtitle: string): string[] => [
  text(20, 26, title, `font-size="15" font-weight="bold" fill="${COLOURS.ink}"`),
  text(20, 46, subtitle, 'font-size="11"'),
];

/** `y` is the middle of the line. */
export function text(x: number, y: number, content: string, attributes: string): string {
  return `<text x="${x}" y="${y + 4}" ${attributes}>${content.replaceAll("&", "&amp;").replaceAll("<", "&lt;")}</text>`;
}
