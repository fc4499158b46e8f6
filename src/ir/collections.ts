/** Lookups in maps and stacks that always give an entry. A missing entry is a bug in the compiler, and throws. */

/** Returns the entry of a map that is known to have `key`. */
export function mustGet<K, V>(map: ReadonlyMap<K, V>, key: K): V {
  return map.get(key) ?? missingEntry();
}

/** Removes and returns the top of a stack that is known not to be empty. */
export function mustPop<T>(stack: T[]): T {
  return stack.pop() ?? missingEntry();
}

function missingEntry(): never {
  throw new TypeError('a map or a stack lacks an entry that it should have');
}

/** A `Map` or a `WeakMap`. */
type MapLike<K, V> = { get(key: K): V | undefined; set(key: K, value: V): void };

/** Returns the entry of a map for `key`. If there is none, `make` supplies one, which the map keeps. */
export function getOrInsert<K, V>(map: MapLike<K, V>, key: K, make: () => V): V {
  const known = map.get(key);
  if (known !== undefined) return known;
  const value = make();
  map.set(key, value);
  return value;
}

/** Interns objects by key without keeping them alive, so that a long-running process does not leak them. */
export class WeakCache<V extends object> {
  private readonly entries = new Map<string, WeakRef<V>>();
  private collected: FinalizationRegistry<string> | undefined;

  getOrInsert(key: string, make: () => V): V {
    const { entries } = this;
    let value = entries.get(key)?.deref();
    if (!value) {
      value = make();
      entries.set(key, new WeakRef(value));
      this.collected ??= new FinalizationRegistry(forgetting(entries));
      this.collected.register(value, key);
    }
    return value;
  }
}

/** Builds the callback apart from `getOrInsert`, so that it holds on to nothing but the map. */
function forgetting(entries: Map<string, WeakRef<object>>): (key: string) => void {
  return (key) => entries.get(key)?.deref() ?? entries.delete(key);
}
