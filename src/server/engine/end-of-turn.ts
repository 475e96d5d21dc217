let pending: Promise<void> | undefined;

/**
 * Resolves once every request that has arrived in this turn of the event loop has been read. Work that waits for it
 * runs back to back, on warm caches, and replies that leave together wake their reader once.
 */
export function endOfTurn(): Promise<void> {
  pending ??= new Promise((resolve) =>
    setImmediate(() => {
      pending = undefined;
      resolve();
    }),
  );
  return pending;
}
