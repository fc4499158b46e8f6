/**
 * The state that checking one module needs.
 *
 * An error that leaves a usable node is reported with `error`. Any other is reported with `fail`, which abandons the
 * statement or the declaration, so that no node has an unknown type and one mistake gives one message.
 */
import type { Value } from '../../../ir/values.js';
import type { Diagnostics } from '../../../source/diagnostics.js';
import type { Span } from '../../../source/files.js';
import { LIMITS } from '../../../source/limits.js';
import { ABANDONED } from '../../shared/abandoned.js';
import { Budget } from '../../shared/budget.js';
import type * as Syntax from '../parse/syntax.js';
import type {
  ConstantSymbol,
  Expr,
  ExprOf,
  Kind,
  OverrideSymbol,
  ValueSymbol,
  VariableSymbol,
} from '../tree/expressions.js';
import type { Extension, Reporter } from '../tree/overload.js';
import type { FunctionSymbol, Program, Sampling, ShaderStage } from '../tree/program.js';
import { type StructType, type Type, VOID } from '../types/types.js';

/** What a name can stand for. */
export type Meaning =
  | VariableSymbol
  | ValueSymbol
  | OverrideSymbol
  | ConstantSymbol
  | FunctionSymbol
  | { readonly kind: 'type'; readonly type: Type }
  /** A predeclared name: one that makes a type from a template list, a built-in function, or an enumerant. */
  | { readonly kind: 'generator' | 'builtin' | 'address space' | 'access mode' | 'texel format' }
  /** A declaration that had an error. Using it abandons the statement without another message. */
  | { readonly kind: 'failed' };

export const FAILED: Meaning = { kind: 'failed' };

/** Code that some stage may not run. */
export interface Restriction {
  readonly span: Span;
  readonly what: string;
}

/** A construct that `break`, `continue` and `return` must take into account. */
export interface Enclosing {
  readonly kind: 'loop' | 'switch' | 'continuing';
  readonly outer: Enclosing | undefined;
  /** For a loop and its `continuing` block, the position of the first `continue`, or `Infinity`. */
  firstContinue: Span;
  readonly span: Span;
}

/** The state of the function being checked. */
export class FunctionState {
  readonly samplings = new Map<string, Sampling>();
  readonly stageBuiltins = new Set<string>();
  /** The meaning of each of `declarations`, once it has been checked. */
  readonly meanings: Meaning[] = [];
  readonly locals: (ValueSymbol | VariableSymbol)[] = [];
  /** For each stage, the first code in the function that it may not run. */
  readonly restrictions: Partial<Record<ShaderStage, Restriction>> = {};
  enclosing: Enclosing | undefined = undefined;
  result: Type | undefined = VOID;

  constructor(
    readonly name: string,
    readonly declarations: readonly Syntax.Local[],
  ) {}
}

export class Checker implements Reporter {
  readonly program: Program;
  /** The meaning of each word at module scope, by its id. A predeclared name is entered at its first use. */
  readonly globals: (Meaning | undefined)[];
  /** The function being checked, if any. */
  function: FunctionState | undefined = undefined;
  /** The `restrictions` of each function of the program. */
  readonly restrictions: FunctionState['restrictions'][] = [];
  readonly entryFunctions = new Set<FunctionSymbol>();
  readonly overrideIds = new Map<number, string>();
  /** The value of each literal, by the id of its word. */
  readonly literals: (ExprOf<Kind.constant> | undefined)[];
  /** The conversions of abstract arrays, so that a table is converted once however often it is indexed. */
  readonly convertedArrays: Map<Value, ExprOf<Kind.constant>> = new Map();
  private readonly memberIndices = new Map<StructType, Map<string, number>>();
  /** It is false in an operand that `&&` or `||` is known to skip. */
  evaluates = true;
  readonly budget: Budget;

  /** `expression` is handed in because types hold expressions, and expressions hold types. */
  constructor(
    readonly module: Syntax.Module,
    readonly diagnostics: Diagnostics,
    readonly expression: (c: Checker, syntax: Syntax.Expression) => Expr,
  ) {
    this.budget = new Budget(diagnostics);
    this.globals = new Array<Meaning | undefined>(module.wordCount).fill(undefined);
    this.literals = new Array<ExprOf<Kind.constant> | undefined>(module.wordCount).fill(undefined);
    this.program = {
      extensions: new Set(),
      requires: new Set(),
      filters: [],
      structs: [],
      constants: [],
      overrides: [],
      variables: [],
      functions: [],
      entryPoints: [],
      counts: new Map(),
      comments: module.comments,
    };
  }

  error(span: Span, message: string, hint?: string): void {
    this.diagnostics.error(span, message, hint);
  }

  fail(span: Span, message: string, hint?: string): never {
    this.error(span, message, hint);
    throw ABANDONED;
  }

  rejectValue(span: Span, message: string, hint?: string): void {
    if (this.evaluates) this.fail(span, message, hint);
  }

  /** Runs `check`, and gives undefined if it is abandoned. */
  attempt<A, R>(check: (c: Checker, argument: A) => R, argument: A): R | undefined {
    try {
      return check(this, argument);
    } catch (thrown) {
      if (thrown !== ABANDONED) throw thrown;
      this.evaluates = true;
      return undefined;
    }
  }

  /** Reports that `what` needs an extension, unless that is enabled. It is enabled afterwards, to say so only once. */
  require(extension: Extension, span: Span, what: string): void {
    if (this.program.extensions.has(extension)) return;
    this.error(span, `${what} needs the extension '${extension}'`, `start the module with 'enable ${extension};'`);
    this.program.extensions.add(extension);
  }

  /** Records that only `stages` may run the current function. */
  restrict(stages: readonly string[], span: Span, what: string): void {
    const restrictions = this.function?.restrictions ?? {};
    for (const stage of ['vertex', 'fragment', 'compute'] as const) {
      if (!stages.includes(stage)) restrictions[stage] ??= { span, what };
    }
  }

  /** Finds a member by its name, in constant time however many the struct has. */
  memberIndex(type: StructType, name: string): number | undefined {
    let indices = this.memberIndices.get(type);
    if (!indices) {
      indices = new Map();
      for (let i = 0; i < type.members.length; i++) indices.set(type.members[i].name, i);
      this.memberIndices.set(type, indices);
    }
    return indices.get(name);
  }

  /** Limits the size of a type whose values are held or copied whole. Buffers and workgroup memory are exempt. */
  checkValueSize(type: Type, span: Span): void {
    if (type.scalars > LIMITS.valueSize)
      this.fail(span, `a value outside a buffer holds more than the limit of ${LIMITS.valueSize} scalars`);
  }
}
