/** Records by id, in order of arrival. A record that it has given never changes. */
export interface IdQueue {
  readonly size: number;
  /** What it takes up in memory. */
  readonly bytes: number;
  get(id: string): Uint8Array | undefined;
  /** Copies the record. The id must not be in the queue. */
  add(id: string, record: Uint8Array): void;
  /** Removes the id, and gives its record. */
  take(id: string): Uint8Array | undefined;
  clear(): void;
  oldestId(): string | undefined;
  /** Oldest first. */
  entries(): Iterable<[id: string, record: Uint8Array]>;
}
