/** What a way of writing numbers in SMT-LIB must say. */
import type { Op } from '../../ir/op.js';
import type { ScalarType } from '../../ir/types.js';
import type { Scalar } from '../../ir/values.js';

/** The text of a query, as it grows. */
export class Script {
  private readonly lines: string[] = [];
  private readonly names = new Map<string, string>();
  /** It allows more than the evaluator would give, so that a model need not be a counterexample. */
  isLoose = false;

  /** A new unknown. One with a key is declared only once. */
  declare(sort: string, key = String(this.lines.length)): string {
    return this.named(`declare ${key}`, (name) => `(declare-const ${name} ${sort})`);
  }

  /** A name for the term, which keeps the text linear in the size of the graph. */
  define(sort: string, term: string): string {
    return term.startsWith('(') ? this.named(term, (name) => `(define-fun ${name} () ${sort} ${term})`) : term;
  }

  assume(term: string): void {
    this.lines.push(`(assert ${term})`);
  }

  toString(): string {
    return this.lines.join('\n');
  }

  private named(key: string, line: (name: string) => string): string {
    let name = this.names.get(key);
    if (!name) {
      name = `t${this.names.size}`;
      this.names.set(key, name);
      this.lines.push(line(name));
    }
    return name;
  }
}

/** Where an operation is applied. */
export interface Site {
  /** The scalar of the first operand, and that of the result. */
  readonly type: ScalarType;
  readonly to: ScalarType;
  readonly script: Script;
  /** The result as a function of which nothing is known, but that equal operands give equal results. */
  readonly unknown: () => string;
  /** Marks a term whose circuit is large, and which depends on these operands alone. It may be made `unknown`. */
  readonly circuit: (term: string, ...operands: string[]) => string;
}

/** One component of the result, from that of each operand. It need only be right inside the operation's domain. */
export type Meaning = (site: Site, ...components: string[]) => string;

export type Meanings = Partial<Record<Op, Meaning>>;

export interface Variable {
  readonly term: string;
  /** The unknown that it is made from, which is looked up in a model. */
  readonly source: string;
}

/** Bools, integers or floats. */
export interface Scalars {
  readonly sort: (type: ScalarType) => string;
  readonly literal: (x: Scalar, type: ScalarType) => string;
  readonly variable: (script: Script, type: ScalarType) => Variable;
  /** From a model's text. */
  readonly read: (text: string, type: ScalarType) => Scalar;
  /** By the first operand. What is missing must be in `definitions.ts`. */
  readonly meanings: Meanings;
}

export interface Theory {
  readonly integers: Scalars;
  readonly floats: Scalars;
  readonly hasBits: boolean;
  /** Its reals come with NaN, infinities and signed zeros, so no operation that gives a float leaves its domain. */
  readonly hasSpecials?: boolean;
}

/** The meaning that is one SMT function of the operands. */
export function call(name: string): Meaning {
  return (_, ...components) => `(${name} ${components.join(' ')})`;
}

/** For operations of which the solver is told only that they are functions. */
export function unknowns(ops: readonly Op[]): Meanings {
  return Object.fromEntries(ops.map((op) => [op, (site: Site) => site.unknown()]));
}

export function plain(source: string): Variable {
  return { term: source, source };
}

export function all(terms: readonly string[]): string {
  return `(and true ${terms.join(' ')})`;
}
