const DAY_MILLISECONDS = 86_400_000;

/** One class's highest probabilities in one day. The rows that tie for the last place are only counted. */
export class TopRows {
  /** The day's rows of the class, picked or not. */
  positives = 0;
  /** Fewer than k rows, all above `cutoff`, highest first. */
  private readonly scores: number[] = [];
  private readonly areHits: boolean[] = [];
  private cutoff = 0;
  private tiedRows = 0;
  private tiedHits = 0;

  constructor(private readonly topK: number) {}

  add(score: number, isHit: boolean): void {
    if (score < this.cutoff) return;
    if (score === this.cutoff) this.addTied(isHit);
    else this.insert(score, isHit);
  }

  /** Tied rows share the places that are left, which is the mean over every way to break the tie. */
  hits(dayRows: number): number {
    const { length } = this.scores;
    const sureHits = this.areHits.filter(Boolean).length;
    const places = Math.min(this.topK, dayRows) - length;
    if (places === 0) return sureHits;
    // At zero the tie is all the other rows, since a row need not list a class whose probability is zero.
    const tiedShare =
      this.cutoff === 0 ? (this.positives - sureHits) / (dayRows - length) : this.tiedHits / this.tiedRows;
    return sureHits + places * tiedShare;
  }

  private addTied(isHit: boolean): void {
    this.tiedRows++;
    if (isHit) this.tiedHits++;
  }

  private insert(score: number, isHit: boolean): void {
    const { scores, areHits } = this;
    let low = 0;
    for (let high = scores.length; low < high; ) {
      const middle = (low + high) >>> 1;
      if (scores[middle] >= score) low = middle + 1;
      else high = middle;
    }
    scores.splice(low, 0, score);
    areHits.splice(low, 0, isHit);
    if (scores.length < this.topK) return;
    this.cutoff = scores[scores.length - 1];
    this.tiedRows = 0;
    this.tiedHits = 0;
    while (scores.at(-1) === this.cutoff) {
      scores.pop();
      this.addTied(areHits.pop() === true);
    }
  }
}

/** One UTC day's rows. Classes go by their index. */
export class Day {
  rows = 0;
  private readonly tops: TopRows[] = [];

  constructor(private readonly topK: number) {}

  addRow(actual: number): void {
    this.rows++;
    this.topOf(actual).positives++;
  }

  topOf(index: number): TopRows {
    this.tops[index] ??= new TopRows(this.topK);
    return this.tops[index];
  }
}

/** What a team would find if it could review `topK` rows a day. Days may come in any order. */
export class DailyTop {
  private readonly days = new Map<number, Day>();

  constructor(private readonly topK: number) {}

  dayAt(time: number): Day {
    const key = Math.floor(time / DAY_MILLISECONDS);
    let day = this.days.get(key);
    if (!day) {
      day = new Day(this.topK);
      this.days.set(key, day);
    }
    return day;
  }

  /** Pooled over the days, for the class of this index. NaN is undefined. */
  rates(index: number): { precision: number; recall: number } {
    let hits = 0;
    let picked = 0;
    let positives = 0;
    for (const day of this.days.values()) {
      const top = day.topOf(index);
      hits += top.hits(day.rows);
      picked += Math.min(this.topK, day.rows);
      positives += top.positives;
    }
    return { precision: hits / picked, recall: hits / positives };
  }
}
