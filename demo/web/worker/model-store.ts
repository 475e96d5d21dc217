// Each stored value is the result of `save`, which carries its own format version.
const DATABASE = "skewstream-demo";
const VERSION = 1;
const STORE = "models";
const CURRENT = "messages";
const PREVIOUS = "messages-previous";

export interface StoredModels {
  current: Uint8Array;
  /** What the last Reset, Load or Undo replaced. */
  previous: Uint8Array | undefined;
}

/**
 * Reads and writes in one transaction, which no other tab can come between. `revise` gives what is to be stored, or
 * nothing to leave it be. Settles once the transaction is committed.
 */
export function reviseStoredModels(revise: (stored: Partial<StoredModels>) => StoredModels | undefined): Promise<void> {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open(DATABASE, VERSION);
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      try {
        reviseIn(opening.result.transaction(STORE, "readwrite"), revise).then(resolve, reject);
      } catch (error) {
        reject(error);
      } finally {
        opening.result.close();
      }
    };
  });
}

function reviseIn(transaction: IDBTransaction, revise: Parameters<typeof reviseStoredModels>[0]): Promise<void> {
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve();
    transaction.onabort = () => reject(transaction.error);
    const store = transaction.objectStore(STORE);
    const [current, previous] = [store.get(CURRENT), store.get(PREVIOUS)];
    previous.onsuccess = () => {
      try {
        const revised = revise({ current: current.result, previous: previous.result });
        if (revised === undefined) return;
        store.put(revised.current, CURRENT);
        if (revised.previous !== previous.result) store.put(revised.previous, PREVIOUS);
      } catch (error) {
        reject(error);
        transaction.abort();
      }
    };
  });
}
