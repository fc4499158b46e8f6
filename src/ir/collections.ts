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
