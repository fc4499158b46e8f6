/**
 * Gives names to some of a program's literals, to try the constants that readable output declares.
 *
 * A literal keeps its value, and the choices come from random numbers of their own, so the program's IR stays the same.
 */
import { type Node, statement } from './tree.js';
import type { Type } from './types.js';

/** The first names are ones that the output would like for itself. */
const NAMES = ['t', 't_1', 'temp', 'temp_1', 'table', 'select', 'f32', 'vec2u', 'let', 'main_1'];

/** Each has the value of `K`, and may overflow on the way. `J` is another constant of the type `T`. */
const FORMULAS = ['K', 'K', 'K', '(K + J - J)', '(J - (J - K))', '(- -K)', '(K / T(1))', 'T(K)'];

export class Constants {
  readonly declarations: Node[] = [];
  private readonly latest = new Map<string, string>();

  constructor(private readonly below: (bound: number) => number) {}

  /** Returns the literal, or an expression with its value. */
  spell({ name: type, scalar, parts }: Type, literal: string): string {
    if (!scalar || scalar.family === 'bool' || this.below(2)) return literal;
    const name = NAMES[this.declarations.length] ?? `K${this.declarations.length}`;
    const declaration = this.below(2) ? `const ${type} ${name} = ${literal};` : `#define ${name} (${literal})`;
    this.declarations.push(statement(`// The constant ${name}.\n${declaration}`));
    const words: Record<string, string> = { K: name, J: this.latest.get(type) ?? name, T: type };
    this.latest.set(type, name);
    if (parts.length === 0 && this.below(8) === 0) return `${scalar.vector}2(${words.J}, ${name}).y`;
    return FORMULAS[this.below(FORMULAS.length)].replace(/[KJT]/g, (letter) => words[letter]);
  }
}
