import type { Precision, StructType, Type } from '../../../ir/types.js';
import type { Word } from '../language/words.js';
import type { Expr, VariableSymbol } from '../tree/tree.js';

/** What a name may stand for, besides functions. */
export type NamedThing =
  | VariableSymbol
  /** `depth` is how deep it would nest with the specialization-dependent constants that it names written out. */
  | { readonly kind: 'constant'; readonly value: Expr; readonly depth: number }
  | { readonly kind: 'struct'; readonly type: StructType }
  /** Of a block that has no instance name. */
  | { readonly kind: 'member'; readonly block: VariableSymbol; readonly index: number };

interface Binding {
  readonly name: Word;
  readonly thing: NamedThing;
  readonly depth: number;
  readonly hidden: Binding | undefined;
}

/** Nested scopes in one table: a name's entry is its innermost binding, and leaving a scope puts back what it hid. */
export class Scopes {
  /** 0 at the global scope. */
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
      const { name, hidden } = bindings.pop() as Binding;
      this.innermost[name.id] = hidden;
    }
    while (precisions.length > 0 && precisions[precisions.length - 1].depth > depth) precisions.pop();
  }

  find(name: Word): NamedThing | undefined {
    return this.innermost[name.id]?.thing;
  }

  findInnermost(name: Word): NamedThing | undefined {
    const binding = this.innermost[name.id];
    return binding?.depth === this.depth ? binding.thing : undefined;
  }

  bind(name: Word, thing: NamedThing): void {
    const binding = { name, thing, depth: this.depth, hidden: this.innermost[name.id] };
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
