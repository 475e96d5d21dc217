export interface Mark {
  readonly x: number;
  readonly y: number;
  readonly label: string;
}

export interface Box {
  readonly left: number;
  readonly right: number;
  readonly top: number;
  readonly bottom: number;
}

/** A little over that of the widest common sans-serif font, at 12 pixels. */
const LETTER_WIDTH = 7.2;
const GAP = 10;

function overlap(a: Box, b: Box): number {
  const width = Math.min(a.right, b.right) - Math.max(a.left, b.left);
  const height = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
  return Math.max(0, width) * Math.max(0, height);
}

/** Puts each label on the side of its mark where it covers least of the others and stays inside the frame. */
export function placeLabels(marks: readonly Mark[], frame: Box): { x: number; y: number; anchor: string }[] {
  const taken: Box[] = marks.map(({ x, y }) => ({ left: x - 6, right: x + 6, top: y - 6, bottom: y + 6 }));
  return marks.map(({ x, y, label }) => {
    const width = LETTER_WIDTH * label.length;
    const places = [
      { x: x + GAP, y, anchor: "start", left: x + GAP },
      { x: x - GAP, y, anchor: "end", left: x - GAP - width },
      { x, y: y - 15, anchor: "middle", left: x - width / 2 },
      { x, y: y + 15, anchor: "middle", left: x - width / 2 },
    ].map((place) => {
      const box = { left: place.left, right: place.left + width, top: place.y - 7, bottom: place.y + 7 };
      const outside = overlap(box, box) - overlap(box, frame);
      return { ...place, box, cost: taken.reduce((sum, other) => sum + overlap(box, other), outside) };
    });
    const best = places.reduce((a, b) => (b.cost < a.cost ? b : a));
    taken.push(best.box);
    return best;
  });
}
