/** Decides which unsigned constants are patterns of bits, which are clearer in hexadecimal and compress better. */

/** Numbers below this are counts and sizes more often than masks. */
const LEAST_MASK = 0xff00;
/** A table of words is taken to be packed bytes if each byte value occurs this often on average. */
const BYTE_REPEATS = 8;

const distinctIn = (digits: string): number => new Set(digits).size;

export function isMask(word: number): boolean {
  return word >= LEAST_MASK && distinctIn(word.toString(16)) < distinctIn(word.toString()) - 1;
}

export function isPackedTable(words: readonly number[]): boolean {
  const bytes = new Set(new Uint8Array(Uint32Array.from(words).buffer));
  return words.some((word) => word > 0xffffff) && bytes.size * BYTE_REPEATS <= 4 * words.length;
}
