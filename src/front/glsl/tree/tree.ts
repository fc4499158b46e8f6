/**
 * The checked tree: what the checker makes of a shader, and all that the emitter needs. Names are resolved, conversions
 * are explicit, constant expressions are folded, and operators, constructors and built-ins have all become recipes.
 */

import type { Decorations, Modes } from '../../../ir/interface.js';
import type { Packing } from '../../../ir/layout.js';
import { Flag, type Inst, NONE } from '../../../ir/nodes.js';
import type { Hint } from '../../../ir/op.js';
import { hasScalar } from '../../../ir/type-queries.js';
import type { Override, Precision, Space, Type } from '../../../ir/types.js';
import type { Value } from '../../../ir/values.js';
import type { Spelling } from '../../../ir/wording.js';
import type { Span } from '../../../source/files.js';
import type { Recipe } from '../../shared/recipes.js';
import { Speller } from '../../shared/spellings.js';
import type { Language } from '../language/language.js';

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
  /** Whether this is a constant expression: either folded, or dependent on specialization constants. */
  readonly isConstant: boolean;
  /** Whether evaluating the expression may write a variable of the enclosing function. */
  readonly mutates: boolean;
  /** Whether the expression may write a global variable by calling a user function or an atomic. */
  readonly mutatesInCall: boolean;
  /** The name of the `const` that the expression is the value of, if any. */
  name: string;
  /** For a constant, how it was spelled, if that was with a name. */
  spelling: Spelling | undefined;
}

export type Expr =
  | Node<Kind.constant, Value>
  | Node<Kind.override, Override>
  /** The block that a buffer reference leads to is a variable with one operand, which computes the pointer to it. */
  | Node<Kind.variable, VariableSymbol>
  | Node<Kind.member, number>
  | Node<Kind.index>
  | Node<Kind.swizzle, readonly number[]>
  | Node<Kind.apply, Recipe>
  | Node<Kind.call, Callee>
  /** The operands are the target and the value. A compound assignment has a recipe that combines them. */
  | Node<Kind.assign, Recipe | null>
  /** A postfix `++` or `--`, which is like `assign` but gives the old value. */
  | Node<Kind.postfix, Recipe>
  | Node<Kind.and>
  | Node<Kind.or>
  | Node<Kind.conditional>
  | Node<Kind.sequence>;

export type ExprOf<K extends Kind> = Extract<Expr, { kind: K }>;

/** Creates an expression. All are created here, so that V8 gives them one hidden class. */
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
  return { kind, type, span, args, detail, isConstant, mutates, mutatesInCall, name: '', spelling: undefined } as Expr;
}

export function constant(type: Type, value: Value, span: Span): Expr {
  return node(Kind.constant, type, span, NONE, value);
}

export const SPELLER = new Speller<Expr>(({ kind, type }) =>
  kind === Kind.constant && hasScalar(type) ? type.scalar : undefined,
);

/** The expression at the start of a path of members, indices and swizzles. */
export function pathRoot(path: Expr): Expr {
  let root = path;
  while (root.kind === Kind.member || root.kind === Kind.index || root.kind === Kind.swizzle) root = root.args[0];
  return root;
}

/** Whether a path starts at the block that a buffer reference leads to. */
export function isBehindReference(path: Expr): boolean {
  const { kind, args } = pathRoot(path);
  return kind === Kind.variable && args.length > 0;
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

/** There is no compound statement, because scopes do not matter once names are resolved. */
export type Statement =
  | { readonly kind: 'evaluate'; readonly span: Span; readonly value: Expr }
  | { readonly kind: 'return'; readonly span: Span; readonly value: Expr | undefined }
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

/** The qualifiers of a block member that are not part of its type. */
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

/** The key in `VariableSymbol.extents` for the variable's own outermost dimension. */
export const OUTERMOST = -1;

/** What the variable for a built-in is made from. */
export interface BuiltinDeclaration {
  readonly type: Type;
  readonly space: Space;
  readonly decorations: Decorations;
  /** The largest length allowed, if the variable is an array that the shader sizes. */
  readonly maxLength: number | undefined;
}

/** The properties that only global variables have. */
export class Global {
  block: Block | undefined = undefined;
  /** A storage image's format. */
  format = '';
  /** The initializer, if it is a constant. */
  initializer: ExprOf<Kind.constant> | undefined = undefined;
  /** Whether the initializer is not constant, and so runs at the start of the entry point. */
  initializedAtRunTime = false;
  /** Whether the outermost dimension counts the vertices of a primitive or patch. */
  perVertex = false;
  /** For an array of built-in blocks such as `gl_in`, its members, which become separate variables. */
  split: ReadonlyMap<string, BuiltinDeclaration> | undefined = undefined;
  redeclared = false;
  /** How long a built-in array may be. */
  maxLength: number | undefined = undefined;

  constructor(readonly decorations: Decorations) {}
}

export class VariableSymbol {
  readonly kind = 'variable';
  /** What makes the variable read-only, for error messages, such as "a uniform". It is empty if it is writable. */
  readOnlyAs = '';
  flags: Flag = Flag.none;
  /** The memory qualifiers of an image or a buffer reference. */
  memory: readonly string[] | undefined = undefined;
  /**
   * How long the arrays with no declared size must be for the indices seen. The key is `OUTERMOST`, a member of the
   * block, or 0 for the dimension within that of the vertices. `Infinity` leaves the length to the bound resource.
   */
  extents: Map<number, number> | undefined = undefined;
  uses = 0;
  written = false;
  /** Whether the variable is declared in one switch case and used in a later one, so it is allocated before both. */
  hoisted = false;
  /** The variable's pointer or value in the IR, while its function is being emitted. */
  emitted: Inst | undefined = undefined;

  constructor(
    readonly name: string,
    public type: Type,
    readonly space: Space,
    readonly span: Span,
    readonly global: Global | undefined = undefined,
  ) {}

  /** `global`, for a variable that is known not to be a local. */
  get asGlobal(): Global {
    if (!this.global) throw new TypeError(`'${this.name}' is not a global variable`);
    return this.global;
  }
}

/** How an argument is passed. `memory` passes it by reference, as atomics need. */
export type Direction = 'in' | 'out' | 'inout' | 'memory';

export interface Parameter {
  readonly type: Type;
  readonly direction: Direction;
  /**
   * For a user function, the parameter is `const`. For a built-in, the argument must be a constant expression, which may
   * depend on specialization constants only if this says so.
   */
  readonly isConstant: boolean | 'specializable';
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
  /** The function's calls of user functions. */
  calls: Expr[];
  /** Whether it calls a function that was not yet fully defined. Every recursive cycle has such a call. */
  callsAhead: boolean;
}

export interface FunctionSymbol extends Signature {
  readonly kind: 'function';
  readonly span: Span;
  readonly precision: Precision | undefined;
  precise: boolean;
  /** The body. If another shader has it, the linker fills it in. */
  definition: FunctionDefinition | undefined;
}

export type Callee = BuiltinCallee | FunctionSymbol;

/** One checked shader. */
export interface Unit {
  readonly language: Language;
  /** The globals in order of declaration. A built-in is declared at its first use. */
  readonly globals: VariableSymbol[];
  readonly functions: FunctionSymbol[];
  /** The code that runs the global initializers that are not constant. */
  readonly startup: FunctionDefinition;
  readonly overrides: Map<Override, Span>;
  /** The global constants, which shaders must agree on. */
  readonly constants: Map<string, Expr>;
  /** The vertex streams that are emitted to. */
  readonly streams: Map<number, Span>;
  readonly modes: Modes;
}
