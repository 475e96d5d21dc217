import { checkMessageModel, exampleModel } from "./message-model.js";
import { reviseStoredModels, type StoredModels } from "./model-store.js";

export type Change = (models: StoredModels) => StoredModels;

/**
 * The filter that all tabs share. A change is made to what is stored at that moment, never to this tab's copy, so no
 * tab can erase another's. While storage fails, changes are made to the copy, and wait to be made again.
 */
export class KeptModels {
  models: StoredModels = { current: exampleModel(), previous: undefined };
  /** Why `models` is not what the browser holds. */
  storageError: string | undefined;
  /** Why the model that was stored is not in use. */
  unreadable: string | undefined;
  #unstored: Change[] = [];

  /** With no change, it takes in those of other tabs. */
  async update(change?: Change): Promise<void> {
    const changes = change ? [...this.#unstored, change] : this.#unstored;
    let revised = this.models;
    try {
      await reviseStoredModels((stored) => {
        revised = changes.reduce((models, each) => each(models), this.#usable(stored));
        return changes.length > 0 ? revised : undefined;
      });
      this.models = revised;
      this.#unstored = [];
      this.storageError = undefined;
    } catch (error) {
      // If the change itself was at fault, it throws again here, and does not wait.
      if (change) this.models = change(this.models);
      this.#unstored = changes;
      this.storageError = (error as Error).message || (error as Error).name;
    }
  }

  /** A model that cannot be read is set aside, not written over: a newer page may have stored it. */
  #usable({ current = exampleModel(), previous }: Partial<StoredModels>): StoredModels {
    try {
      checkMessageModel(current);
      return { current, previous };
    } catch (error) {
      this.unreadable = (error as Error).message;
      return { current: exampleModel(), previous: current };
    }
  }
}
