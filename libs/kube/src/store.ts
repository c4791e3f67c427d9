import { keyOf, type KubeObject } from './objects.ts';

/**
 * `after` is undefined for a deletion, and `before` for a new object. `own` marks the result of a write
 * made through this cache, which its writer already knows about.
 */
export type Listener<T> = (after: T | undefined, before: T | undefined, own: boolean) => void;

/** Objects by key, with indexes and change notification. Readers must not modify what they get. */
export class Store<T extends KubeObject> {
  readonly #objects = new Map<string, T>();
  readonly #listeners: Listener<T>[] = [];

  get(key: string): T | undefined {
    return this.#objects.get(key);
  }

  values(): MapIterator<T> {
    return this.#objects.values();
  }

  /** Listeners run in the order added, after the store has changed. */
  onChange(listener: Listener<T>): void {
    this.#listeners.push(listener);
  }

  /** Returns a lookup from an index key to the objects that `keysOf` gave that key. */
  index(keysOf: (object: T) => string[]): (indexKey: string) => T[] {
    const buckets = new Map<string, Set<T>>();
    const update = (after: T | undefined, before: T | undefined) => {
      for (const key of before ? keysOf(before) : []) {
        const bucket = buckets.get(key);
        if (before && bucket?.delete(before) && bucket.size === 0) buckets.delete(key);
      }
      if (!after) return;
      for (const key of keysOf(after)) buckets.set(key, (buckets.get(key) ?? new Set<T>()).add(after));
    };
    for (const object of this.values()) update(object, undefined);
    // First, so that every listener sees current indexes.
    this.#listeners.unshift(update);
    return (indexKey) => [...(buckets.get(indexKey) ?? [])];
  }

  protected put(object: T, own = false): void {
    const key = keyOf(object.metadata);
    const before = this.#objects.get(key);
    this.#objects.set(key, object);
    for (const listener of this.#listeners) listener(object, before, own);
  }

  protected remove(object: T): void {
    this.#objects.delete(keyOf(object.metadata));
    for (const listener of this.#listeners) listener(undefined, object, false);
  }
}
