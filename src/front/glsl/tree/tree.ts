/**
 * The checked tree: what the checker makes of a shader, and all that the emitter needs. Names are resolved, conversions
 * are explicit, constant expressions are folded, and operators, constructors and built-ins have all become recipes.
 */

import type { Builder } from '../../../ir/builder.js';
import type { Decorations, Modes } from '../../../ir/interface.js';
import type { Packing } from '../../../ir/layout.js';
import { Flag, type Inst, NONE } from '../../../ir/nodes.js';
import type { Hint } from '../../../ir/op.js';
import type { Override, Precision, Space, Type } from '../../../ir/types.js';
import type { Value } from '../../../ir/values.js';
import type { Span } from '../../../source/files.js';
import type { Language } from '../language/language.js';

/** Builds the IR of an operation whose result has `type`. Run on constants it folds them, so it is written only once. */
export type Recipe = (b: Builder, args: Inst[], type: Type) => Inst;

export enum Kind {
  constant,
  override,
  variable,
  member,
  index,
  swizzle,
  apply,
  call,
  assign,
  postfix,
  and,
  or,
  conditional,
  sequence,
}

interface Node<K extends Kind, Detail = null> {
  readonly kind: K;
  readonly type: Type;
  readonly span: Span;
  readonly args: readonly Expr[];
  readonly detail: Detail;
  /** It is a constant expression: folded already, or waiting for specialization. */
  readonly isConstant: boolean;
  /** Evaluating it may change a variable of the function that it stands in. */
  readonly mutates: boolean;
  /** Evaluating it may change a global variable in a call, be it to one of the shader's functions or to an atomic one. */
  readonly mutatesInCall: boolean;
  /** The name of the `const` that it stands for, if any. */
  name: string;
}

export type Expr =
  | Node<Kind.constant, Value>
  | Node<Kind.override, Override>
  | Node<Kind.variable, VariableSymbol>
  | Node<Kind.member, number>
  | Node<Kind.index>
  | Node<Kind.swizzle, readonly number[]>
  | Node<Kind.apply, Recipe>
  | Node<Kind.call, Callee>
  /** target, value. A recipe combines the two first. */
  | Node<Kind.assign, Recipe | null>
  /** As `assign`, but it gives the old value. */
  | Node<Kind.postfix, Recipe>
  | Node<Kind.and>
  | Node<Kind.or>
  | Node<Kind.conditional>
  | Node<Kind.sequence>;

export type ExprOf<K extends Kind> = Extract<Expr, { kind: K }>;

/** Every expression is made here, so that all have one shape. */
export function node<K extends Kind>(
  kind: K,
  type: Type,
  span: Span,
  args: readonly Expr[],
  detail: ExprOf<K>['detail'],
): Expr {
  let isConstant = kind !== Kind.variable && kind !== Kind.call && kind !== Kind.sequence;
  let mutates = kind === Kind.assign || kind === Kind.postfix;
  let mutatesInCall = false;
  if (kind === Kind.call) {
    const callee = detail as Callee;
    mutates = callee.parameters.some(isOutput);
    mutatesInCall = callee.kind === 'function' || callee.parameters[0]?.direction === 'memory';
  }
  for (let i = 0; i < args.length; i++) {
    isConstant &&= args[i].isConstant;
    mutates ||= args[i].mutates;
    mutatesInCall ||= args[i].mutatesInCall;
  }
  return { kind, type, span, args, detail, isConstant, mutates, mutatesInCall, name: '' } as Expr;
}

export function constant(type: Type, value: Value, span: Span): Expr {
  return node(Kind.constant, type, span, NONE, value);
}

/** The expression at the start of a path of members, indices and swizzles. */
export function pathRoot(path: Expr): Expr {
  let root = path;
  while (root.kind === Kind.member || root.kind === Kind.index || root.kind === Kind.swizzle) root = root.args[0];
  return root;
}

export function rootVariable(path: Expr): VariableSymbol | undefined {
  const root = pathRoot(path);
  return root.kind === Kind.variable ? root.detail : undefined;
}

export interface Branch {
  readonly condition: Expr;
  readonly body: Statement[];
  readonly hint: Hint;
}

export interface Loop {
  readonly kind: 'loop';
  readonly span: Span;
  readonly condition: Expr | undefined;
  readonly testsFirst: boolean;
  readonly body: Statement[];
  readonly step: Expr | undefined;
  readonly hint: Hint;
}

export interface SwitchCase {
  readonly labels: (number | 'default')[];
  readonly body: Statement[];
}

export interface Switch {
  readonly kind: 'switch';
  readonly span: Span;
  readonly selector: Expr;
  readonly cases: readonly SwitchCase[];
}

/** Braces leave no trace: they only mattered to names. */
export type Statement =
  | { readonly kind: 'evaluate' | 'return'; readonly span: Span; readonly value: Expr | undefined }
  | {
      readonly kind: 'declare';
      readonly span: Span;
      readonly variable: VariableSymbol;
      readonly value: Expr | undefined;
    }
  | { readonly kind: 'if'; readonly span: Span; readonly branches: readonly Branch[]; readonly otherwise: Statement[] }
  | { readonly kind: 'break' | 'continue' | 'discard' | 'demote'; readonly span: Span }
  | Loop
  | Switch;

/** What a block's member says of itself that its type does not. */
export interface BlockMember {
  readonly span: Span;
  readonly readonly: boolean;
  readonly writeonly: boolean;
  readonly rowMajor: boolean;
  readonly offset: number | undefined;
  readonly align: number | undefined;
}

export interface Block {
  readonly packing: Packing;
  readonly members: readonly BlockMember[];
}

/** In `VariableSymbol.extents`: the variable's own outermost dimension. */
export const OUTERMOST = -1;

/** What only a global variable has. */
export class Global {
  block: Block | undefined = undefined;
  /** A storage image's format. */
  format = '';
  /** A constant to start with. */
  initializer: Expr | undefined = undefined;
  /** It is set by code at the start of the entry point. */
  initializedAtRunTime = false;
  /** Its outermost dimension counts the vertices of a primitive or patch. */
  perVertex = false;
  /** It is `gl_in` or `gl_out`, whose members are variables of their own. */
  split = false;
  redeclared = false;
  /** How long a built-in array may be. */
  maxLength: number | undefined = undefined;

  constructor(readonly decorations: Decorations) {}
}

export class VariableSymbol {
  readonly kind = 'variable';
  /** Why it cannot be assigned to, as in "a uniform"; empty if it can. */
  fixedAs = '';
  flags: Flag = Flag.none;
  /** The memory qualifiers of an image. */
  memory: readonly string[] | undefined = undefined;
  /**
   * How long the arrays with no declared size must be for the indices seen. The key is `OUTERMOST`, a member of the
   * block, or 0 for the dimension within that of the vertices. `Infinity` leaves the length to the bound resource.
   */
  extents: Map<number, number> | undefined = undefined;
  uses = 0;
  written = false;
  /** It is declared in one place and lives in a wider one, so it needs memory even if it is `const`. */
  hoisted = false;
  /** While its function is being emitted: the pointer to it, or its value. */
  emitted: Inst | undefined = undefined;

  constructor(
    readonly name: string,
    public type: Type,
    readonly space: Space,
    readonly span: Span,
    readonly global: Global | undefined = undefined,
  ) {}
}

/** `memory` is the argument itself, not a copy, as atomics need. */
export type Direction = 'in' | 'out' | 'inout' | 'memory';

export interface Parameter {
  readonly type: Type;
  readonly direction: Direction;
  /** Of a user's function: it is `const`. Of a built-in: the argument must be a constant expression. */
  readonly isConstant: boolean;
  readonly memory: VariableSymbol['memory'];
}

export function isOutput({ direction }: Parameter): boolean {
  return direction === 'out' || direction === 'inout';
}

export interface Signature {
  readonly name: string;
  readonly parameters: readonly Parameter[];
  readonly returnType: Type;
}

export interface BuiltinCallee extends Signature {
  readonly kind: 'builtin';
  readonly recipe: Recipe;
}

export interface FunctionDefinition {
  readonly span: Span;
  readonly parameters: readonly VariableSymbol[];
  readonly body: Statement[];
  /** Its calls of the shader's own functions. */
  calls: Expr[];
  /** One is of a function whose body had not yet ended. Every recursion has such a call. */
  callsAhead: boolean;
}

export interface FunctionSymbol extends Signature {
  readonly kind: 'function';
  readonly span: Span;
  readonly precision: Precision | undefined;
  precise: boolean;
  /** The linker fills it in where another shader has the body. */
  definition: FunctionDefinition | undefined;
}

export type Callee = BuiltinCallee | FunctionSymbol;

/** One checked shader. */
export interface Unit {
  readonly language: Language;
  /** In the order of their declarations; a built-in where it is first used. */
  readonly globals: VariableSymbol[];
  readonly functions: FunctionSymbol[];
  /** Assigns the global initializers that are not constant. */
  readonly startup: FunctionDefinition;
  readonly overrides: Map<Override, Span>;
  /** The global constants, which shaders must agree on. */
  readonly constants: Map<string, Expr>;
  /** The vertex streams that are emitted to. */
  readonly streams: Map<number, Span>;
  readonly modes: Modes;
}
