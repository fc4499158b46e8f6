/** Finds functions by the types of their parameters. */
import { getOrInsert } from '../../../ir/collections.js';
import { NONE } from '../../../ir/nodes.js';
import { F32 } from '../../../ir/types.js';
import type { Expr, FunctionSymbol, Signature } from '../tree/tree.js';
import { isNumeric, withElement } from './types.js';

export type Typed = Pick<Expr, 'type'>;

export function haveTypesOf(parameters: readonly Typed[], args: readonly Typed[]): boolean {
  if (parameters.length !== args.length) return false;
  for (let i = 0; i < args.length; i++) if (parameters[i].type !== args[i].type) return false;
  return true;
}

export function exactMatch<T extends Signature>(candidates: readonly T[], args: readonly Typed[]): T | undefined {
  for (let i = 0; i < candidates.length; i++) if (haveTypesOf(candidates[i].parameters, args)) return candidates[i];
  return undefined;
}

function typesOf(args: readonly Typed[]): string {
  return args.map(({ type }) => type.id).join();
}

/** An implicit conversion changes only the scalar type of a number, a vector or a matrix, and so keeps this key. */
function shapesOf(args: readonly Typed[]): string {
  return args.map(({ type }) => (isNumeric(type) ? withElement(type, F32) : type).id).join();
}

/** Up to this many overloads a search is faster than a table. */
const FEW_OVERLOADS = 16;

/** The user's functions of one name. */
export class OverloadSet {
  /** In order of declaration. */
  readonly all: FunctionSymbol[];
  private tables: { byTypes: Map<string, FunctionSymbol>; byShapes: Map<string, FunctionSymbol[]> } | undefined =
    undefined;

  constructor(first: FunctionSymbol) {
    this.all = [first];
  }

  /** Adds a function for which `find` finds none. */
  add(fn: FunctionSymbol): void {
    if (this.all.push(fn) <= FEW_OVERLOADS) return;
    const unlisted = this.tables ? [fn] : this.all;
    this.tables ??= { byTypes: new Map(), byShapes: new Map() };
    for (const one of unlisted) {
      this.tables.byTypes.set(typesOf(one.parameters), one);
      getOrInsert(this.tables.byShapes, shapesOf(one.parameters), () => []).push(one);
    }
  }

  /** Returns the function whose parameters have exactly the types of `args`. */
  find(args: readonly Typed[]): FunctionSymbol | undefined {
    return this.tables ? this.tables.byTypes.get(typesOf(args)) : exactMatch(this.all, args);
  }

  /** Returns at least the functions that take `args` after implicit conversions, in order of declaration. */
  candidatesFor(args: readonly Typed[]): readonly FunctionSymbol[] {
    return this.tables ? (this.tables.byShapes.get(shapesOf(args)) ?? NONE) : this.all;
  }
}
