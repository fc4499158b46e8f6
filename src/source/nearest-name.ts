/** Suggests the name that a misspelled one was meant to be. */

/** Comparing two names takes time in the product of their lengths, and nobody types a longer name. */
const LONGEST_COMPARED = 64;

/** The Levenshtein distance between two names, without regard to case. */
function editDistance(a: string, b: string): number {
  const [from, to] = [a.toLowerCase(), b.toLowerCase()];
  let row = Array.from({ length: to.length + 1 }, (_, j) => j);
  for (let i = 0; i < from.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < to.length; j++)
      next.push(Math.min(next[j] + 1, row[j + 1] + 1, row[j] + (from[i] === to[j] ? 0 : 1)));
    row = next;
  }
  return row[to.length];
}

/** Finds the entry of `names` that `name` is probably a misspelling or a prefix of. */
export function nearestName(name: string, names: readonly string[]): string | undefined {
  let nearest: string | undefined;
  let bound = name.length > LONGEST_COMPARED ? 0 : Math.ceil(name.length / 4) + 1;
  for (const candidate of names) {
    if (Math.abs(candidate.length - name.length) >= bound) continue;
    const distance = editDistance(name, candidate);
    if (distance < bound) [nearest, bound] = [candidate, distance];
  }
  return nearest ?? names.find((one) => name.length > 2 && one.startsWith(name));
}
