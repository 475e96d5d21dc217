type Bytes = Uint8Array<ArrayBuffer>;

const MARK = [0x1f, 0x8b];
/** An empty file ends in the most zeros of its own. */
const MOST_CLOSING_ZEROS = 9;

/**
 * Unzips gzip files that may have been joined end to end, as `cat a.gz b.gz` does. A `DecompressionStream` takes only
 * one and refuses what follows, without saying where that is. So it is fed in parts that start wherever another could.
 */
export async function* gunzip(pieces: AsyncIterable<Bytes>): AsyncGenerator<Bytes> {
  let member = new Member();
  for await (const piece of pieces) {
    for (const part of cutAtEnds(piece)) {
      try {
        yield* member.unzip(part);
      } catch (error) {
        if (!member.isWhole) throw error;
        // Zeros pad a file to a whole block, and end it for the command line too.
        if (part[0] === 0) return;
        member = new Member();
        yield* member.unzip(part);
      }
    }
  }
  yield* member.unzip();
}

function* cutAtEnds(piece: Bytes): Generator<Bytes> {
  let start = 0;
  for (let at = piece.indexOf(MARK[0], 1); at >= 0; at = piece.indexOf(MARK[0], at + 1)) {
    if (at + 1 < piece.length && piece[at + 1] !== MARK[1]) continue;
    yield piece.subarray(start, at);
    start = at;
  }
  const firstZero = piece.findLastIndex((byte) => byte !== 0) + 1;
  for (let end = Math.max(firstZero, start + 1); end < piece.length && end <= firstZero + MOST_CLOSING_ZEROS; end++) {
    yield piece.subarray(start, end);
    start = end;
  }
  yield piece.subarray(start);
}

/** One of the joined files. */
class Member {
  readonly #stream = new DecompressionStream("gzip");
  readonly #writer = this.#stream.writable.getWriter();
  readonly #reader = this.#stream.readable.getReader();
  #reading = this.#read();
  #unzippedBytes = 0;
  /** The last four bytes taken, in which a gzip file ends by stating its unzipped length. */
  #statedBytes: number | undefined;

  get isWhole(): boolean {
    return this.#statedBytes === this.#unzippedBytes % 2 ** 32;
  }

  /** With no part, it ends the file. */
  async *unzip(part?: Bytes): AsyncGenerator<Bytes> {
    // A write waits until all that earlier ones gave has been read, so a failure loses nothing of theirs.
    const written = part ? this.#writer.write(part) : this.#writer.close();
    written.catch(() => {});
    for (;;) {
      const next = await (part ? Promise.race([this.#reading, written]) : this.#reading);
      if (!next || next.done) break;
      this.#reading = this.#read();
      this.#unzippedBytes += next.value.length;
      yield next.value;
    }
    await written;
    for (const byte of part?.subarray(-4) ?? []) this.#statedBytes = ((this.#statedBytes ?? 0) >>> 8) + byte * 2 ** 24;
  }

  #read(): Promise<ReadableStreamReadResult<Bytes>> {
    const reading = this.#reader.read();
    // Its failure is met when it is awaited, which may be later than it happens.
    reading.catch(() => {});
    return reading;
  }
}
