/** The state that the emitter keeps while it builds IR from the checked tree. */
import type { Module } from '../../../ir/module.js';
import type { Func, Inst } from '../../../ir/nodes.js';
import { isAggregate } from '../../../ir/type-queries.js';
import type { Type } from '../../../ir/types.js';
import type { Value } from '../../../ir/values.js';
import type { Diagnostics } from '../../../source/diagnostics.js';
import { LIMITS } from '../../../source/limits.js';
import { pastLimit } from '../../shared/budget.js';
import type { Zeroing } from '../../shared/unset-variables.js';
import { spellCall } from '../check/calls.js';
import { haveTypesOf, type Typed } from '../check/overload-set.js';
import { summarize } from '../check/types.js';
import { FoldingBuilder } from '../tree/folding.js';
import type { Expr, FunctionDefinition, FunctionSymbol } from '../tree/tree.js';

/**
 * The IR function for a GLSL function. GLSL's image types have no format and the IR's do, so a function that takes
 * images has an instance for each combination of formats.
 */
export interface Instance {
  readonly symbol: FunctionSymbol;
  readonly fn: Func;
}

/** The state of building one module. */
export class Emitter {
  readonly b: FoldingBuilder;
  /** The instances, in order of first call. This is the worklist for bodies, so that the emitter does not recurse. */
  readonly instances: Instance[] = [];
  /** The value last built for each named expression over specialization constants. */
  readonly named = new Map<Expr, Inst>();
  /** The operations whose first operands are being built, innermost last. */
  readonly spine: Expr[] = [];
  /** The constructs that `break` and `continue` would leave. */
  breakTarget: Inst | undefined = undefined;
  continueTarget: Inst | undefined = undefined;
  /** Whether the current function is declared `precise`. */
  returnsPrecise = false;
  /** Caches aggregate constants by value and zeros by type, because the module's interning reads every scalar. */
  private readonly aggregates = new Map<Value | Type, Inst>();
  /** The total number of scalars in the cached zeros. */
  private zeros = 0;
  private readonly byDefinition = new Map<FunctionDefinition | undefined, Func[]>();

  constructor(
    readonly module: Module,
    readonly zeroing: Zeroing,
    /** Operands that name variables are read as OpenGL's drivers read them: see `late-reads.ts`. */
    readonly readsLate: boolean,
    /** Whether every local needs a variable, because an operation takes its precision from the variables it reads. */
    readonly tracksPrecision: boolean,
    readonly keepsLocals: boolean,
    private readonly diagnostics: Diagnostics,
  ) {
    this.b = new FoldingBuilder(module);
    this.b.diagnostics = diagnostics;
  }

  /** Returns the constant `value`, or zero if it is left out. */
  constant(type: Type, value?: Value): Inst {
    // Scalars bypass the cache, since a `Map` treats 0 and -0 as one key.
    if (value !== undefined && !isAggregate(type)) return this.module.constant(type, value);
    let inst = this.aggregates.get(value ?? type);
    if (inst?.type !== type) {
      if (value === undefined) this.zeros += summarize(type).scalars;
      if (this.zeros > LIMITS.constantSize) this.diagnostics.fatal(this.b.span, pastLimit('constantSize'));
      inst = value === undefined ? this.module.number(type, 0) : this.module.constant(type, value);
      this.aggregates.set(value ?? type, inst);
    }
    return inst;
  }

  instance(symbol: FunctionSymbol, args: readonly Typed[]): Func {
    const known = this.byDefinition.get(symbol.definition) ?? [];
    for (const fn of known) if (haveTypesOf(fn.params, args)) return fn;
    const { span, parameters } =
      symbol.definition ??
      this.diagnostics.fatal(this.b.span, `'${spellCall(symbol.name, symbol.parameters)}' is called but never defined`);
    const fn = this.module.addFunction(symbol.name, symbol.returnType, span);
    fn.precision = symbol.precision ?? 'high';
    for (let i = 0; i < parameters.length; i++) {
      const param = this.module.addParam(fn.body, args[i].type, parameters[i].name);
      param.flags = parameters[i].flags;
      param.span = parameters[i].span;
    }
    this.byDefinition.set(symbol.definition, [...known, fn]);
    this.instances.push({ symbol, fn });
    return fn;
  }
}
