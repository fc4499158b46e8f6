/** The symbol table, and the default precisions of each scope. */
import { mustPop } from '../../../ir/collections.js';
import type { AddressType, Precision, StructType, Type } from '../../../ir/types.js';
import type { Word } from '../language/words.js';
import type { Expr, VariableSymbol } from '../tree/tree.js';

/** The symbol that a name is bound to. Functions have a table of their own. */
export type ScopeSymbol =
  | VariableSymbol
  /** `depth` is the nesting depth of `value`, with the specialization constant expressions that it names expanded. */
  | { readonly kind: 'constant'; readonly value: Expr; readonly depth: number }
  | { readonly kind: 'struct'; readonly type: StructType | AddressType }
  /** A member of a block that has no instance name. */
  | { readonly kind: 'member'; readonly block: VariableSymbol; readonly index: number };

interface Binding {
  readonly name: Word;
  readonly symbol: ScopeSymbol;
  readonly depth: number;
  readonly hidden: Binding | undefined;
}

/** Nested scopes in one table. A name's entry is its innermost binding, and leaving a scope restores the outer one. */
export class Scopes {
  /** The nesting depth, which is 0 at the global scope. */
  depth = 0;
  private readonly innermost: (Binding | undefined)[];
  private readonly bindings: Binding[] = [];
  private readonly precisions: { readonly depth: number; readonly defaults: Map<Type, Precision> }[] = [];

  constructor(wordCount: number) {
    this.innermost = new Array<Binding | undefined>(wordCount).fill(undefined);
  }

  enter(): void {
    this.depth++;
  }

  leave(depth = this.depth - 1): void {
    const { bindings, precisions } = this;
    this.depth = depth;
    while (bindings.length > 0 && bindings[bindings.length - 1].depth > depth) {
      const { name, hidden } = mustPop(bindings);
      this.innermost[name.id] = hidden;
    }
    while (precisions.length > 0 && precisions[precisions.length - 1].depth > depth) precisions.pop();
  }

  find(name: Word): ScopeSymbol | undefined {
    return this.innermost[name.id]?.symbol;
  }

  findInnermost(name: Word): ScopeSymbol | undefined {
    const binding = this.innermost[name.id];
    return binding?.depth === this.depth ? binding.symbol : undefined;
  }

  bind(name: Word, symbol: ScopeSymbol): void {
    const binding = { name, symbol, depth: this.depth, hidden: this.innermost[name.id] };
    this.innermost[name.id] = binding;
    this.bindings.push(binding);
  }

  defaultPrecision(type: Type): Precision | undefined {
    return this.precisions.at(-1)?.defaults.get(type);
  }

  setDefaultPrecision(type: Type, precision: Precision): void {
    const outer = this.precisions.at(-1);
    if (outer?.depth === this.depth) outer.defaults.set(type, precision);
    else this.precisions.push({ depth: this.depth, defaults: new Map(outer?.defaults).set(type, precision) });
  }
}
