/**
 * The expressions of the checked tree. Names are resolved, loads are explicit, and const-expressions are folded. An
 * abstract value is always a constant, so an automatic conversion leaves no node, and no operand is abstract.
 *
 * The symbols that expressions name are here too, since the two refer to each other.
 */
import type { Value } from '../../../ir/values.js';
import type { Spelling } from '../../../ir/wording.js';
import type { Span } from '../../../source/files.js';
import type { Access, AddressSpace, IoAttributes, ScalarType, Type } from '../types/types.js';
import type { Overload } from './overload.js';

/** The earliest time at which an expression can be evaluated. */
export enum Phase {
  const,
  override,
  runtime,
}

export enum Kind {
  constant,
  override,
  variable,
  value,
  load,
  addressOf,
  dereference,
  member,
  index,
  swizzle,
  apply,
  call,
  and,
  or,
}

interface Node<K extends Kind, Detail = null> {
  readonly kind: K;
  readonly type: Type;
  readonly span: Span;
  /** The operands, in the order of their evaluation. */
  readonly args: readonly Expr[];
  readonly detail: Detail;
  /** It is `Phase.const` for a `Kind.constant`, and for nothing else. */
  readonly phase: Phase;
  /** The name of the `const` that the expression is the value of, if any. */
  name: string;
  /** For a constant, how it was spelled, if that was with a name. */
  spelling: Spelling | undefined;
}

export type Expr =
  | Node<Kind.constant, Value>
  | Node<Kind.override, OverrideSymbol>
  /** A reference to a `var`. A texture or sampler is loaded from its variable like any other value. */
  | Node<Kind.variable, VariableSymbol>
  | Node<Kind.value, ValueSymbol>
  | Node<Kind.load>
  | Node<Kind.addressOf>
  /** `*p`. It is also inserted for `p.x` and `p[i]`, so the base of an access is never a pointer. */
  | Node<Kind.dereference>
  /** A struct's member or a vector's single component. The result is a reference if the base is one. */
  | Node<Kind.member, number>
  /** The operands are the base and an `i32` or `u32`. The result is a reference if the base is one. */
  | Node<Kind.index>
  /**
   * Two or more components. The base is never another swizzle. It is a reference only if the result is assigned to or
   * indexed, and then so is the result.
   */
  | Node<Kind.swizzle, readonly number[]>
  /** An operator, a constructor or a built-in function. */
  | Node<Kind.apply, Overload>
  | Node<Kind.call, Callee>
  /** `&&` and `||`, which may skip their second operand. */
  | Node<Kind.and>
  | Node<Kind.or>;

export type ExprOf<K extends Kind> = Extract<Expr, { kind: K }>;

/** Creates an expression. All are created here, so that V8 gives them one hidden class. */
export function node<K extends Kind>(
  kind: K,
  type: Type,
  span: Span,
  args: readonly Expr[],
  detail: ExprOf<K>['detail'],
  phase: Phase,
): ExprOf<K> {
  return { kind, type, span, args, detail, phase, name: '', spelling: undefined } as ExprOf<K>;
}

/** The expression at the start of a path of accesses, `&` and `*`. */
export function pathRoot(path: Expr): Expr {
  let root = path;
  while (root.kind >= Kind.addressOf && root.kind <= Kind.swizzle) root = root.args[0];
  return root;
}

/** The variable or the pointer parameter that a reference or pointer comes from, seen through any `let`. */
export function rootIdentifier(view: Expr): VariableSymbol | ValueSymbol | undefined {
  const root = pathRoot(view);
  if (root.kind === Kind.variable) return root.detail;
  if (root.kind === Kind.value) return root.detail.root ?? root.detail;
  // The functions that view a buffer as another type return a pointer into their first argument.
  return root.kind === Kind.apply && root.type.kind === 'pointer' ? rootIdentifier(root.args[0]) : undefined;
}

export interface VariableSymbol {
  readonly kind: 'variable';
  readonly name: string;
  readonly span: Span;
  /** The store type. */
  readonly type: Type;
  readonly space: AddressSpace;
  readonly access: Access;
  /** The position in `Program.variables`, or for the function address space in `FunctionSymbol.locals`. */
  readonly index: number;
  readonly initializer: Expr | undefined;
  readonly group: number | undefined;
  readonly binding: number | undefined;
}

/** A `let` or a parameter. */
export interface ValueSymbol {
  readonly kind: 'let' | 'parameter';
  readonly name: string;
  readonly span: Span;
  readonly type: Type;
  /** The position in `FunctionSymbol.locals`, where the parameters come first. */
  readonly index: number;
  /** The initializer of a `let`. */
  readonly initializer: Expr | undefined;
  /** For a `let` that holds a pointer, the `rootIdentifier` of its initializer. */
  readonly root: VariableSymbol | ValueSymbol | undefined;
  readonly io: IoAttributes | undefined;
}

export interface OverrideSymbol {
  readonly kind: 'override';
  readonly name: string;
  readonly span: Span;
  readonly type: ScalarType;
  /** The position in `Program.overrides`. */
  readonly index: number;
  readonly id: number | undefined;
  readonly initializer: Expr | undefined;
}

/** A `const`. Its uses are copies of `value` that carry its name. */
export interface ConstantSymbol {
  readonly kind: 'constant';
  readonly name: string;
  readonly span: Span;
  readonly value: ExprOf<Kind.constant>;
}

/** What a call needs of a user's function. `Program.functions[index]` has the rest. */
export interface Callee {
  readonly kind: 'function';
  readonly name: string;
  readonly span: Span;
  readonly index: number;
  readonly parameters: readonly ValueSymbol[];
  readonly result: Type;
  readonly mustUse: boolean;
}
