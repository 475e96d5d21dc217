/** A file's bytes, as Node or a browser gives them. Failures are `FileError`s. */
export interface StoredFile {
  /** From start to end, unzipped if the file is a `.gz`. */
  stream(): AsyncIterable<BytePiece>;
  /** As stored, in any order. */
  open(): Promise<SeekableFile>;
}

/** A piece of a file, with how far reading has come in the bytes as stored. */
export interface BytePiece<Bytes extends Uint8Array = Uint8Array> {
  bytes: Bytes;
  bytesRead: number;
  totalBytes: number | undefined;
}

export interface SeekableFile {
  readonly size: number;
  /** The bytes have a buffer to themselves. */
  read(start: number, end: number): Promise<Uint8Array<ArrayBuffer>>;
  close(): Promise<void>;
}
