/** Makes short names. They start with the text's commonest letters, for which gzip has the shortest codes. */
import type { Expression } from '../expression.js';
import { CompactOutput } from './compact-output.js';

export const LETTERS = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ';

/** An output that writes nothing, and counts the tokens that keep their spelling. */
export class Census extends CompactOutput {
  /** The tokens that a short name must not hide or repeat. */
  readonly taken = new Set<string>();
  readonly letterCounts = new Map([...LETTERS].map((letter) => [letter, 0]));

  override leaf(leaf: Expression): void {
    if (leaf.kind !== 'symbol' && leaf.kind !== 'field') super.leaf(leaf);
  }

  protected override token(text: string): void {
    if (this.lastToken !== '.') this.taken.add(text);
    this.lastToken = text;
    for (const letter of text) {
      const count = this.letterCounts.get(letter);
      if (count !== undefined) this.letterCounts.set(letter, count + 1);
    }
  }
}

/** Returns the names that are free, by index, from the shortest on. */
export function nameSupply(census: Census, isReserved: (word: string) => boolean): (index: number) => string {
  const letters = [...census.letterCounts].sort((a, b) => b[1] - a[1]).map(([letter]) => letter);
  const names: string[] = [];
  let tried = 0;
  return (index) => {
    while (names.length <= index) {
      let name = '';
      for (let rest = ++tried; rest > 0; rest = Math.floor((rest - 1) / letters.length))
        name += letters[(rest - 1) % letters.length];
      if (!census.taken.has(name) && !isReserved(name)) names.push(name);
    }
    return names[index];
  };
}
