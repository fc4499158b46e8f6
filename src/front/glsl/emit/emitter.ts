import type { Module } from '../../../ir/module.js';
import type { Func, Inst } from '../../../ir/nodes.js';
import type { Type } from '../../../ir/types.js';
import type { Diagnostics } from '../../../source/diagnostics.js';
import { spellCall } from '../check/calls.js';
import { FoldingBuilder } from '../folding.js';
import { appended, type Expr, type FunctionDefinition, type FunctionSymbol } from '../tree.js';

/** A function in the making. One that takes images is made once for each set of their formats, which its types lack. */
export interface Instance {
  readonly symbol: FunctionSymbol;
  readonly fn: Func;
}

/** The state of building one module. */
export class Emitter {
  readonly b: FoldingBuilder;
  /** In the order in which they were first called. Bodies are built from this list, so calls do not nest the emitter. */
  readonly instances: Instance[] = [];
  /** The value last built for each named expression over specialization constants. */
  readonly named = new Map<Expr, Inst>();
  /** The operations whose first operands are being built, innermost last. */
  readonly spine: Expr[] = [];
  /** The constructs that `break` and `continue` would leave. */
  breakTarget: Inst | undefined = undefined;
  continueTarget: Inst | undefined = undefined;
  /** The function at hand is declared `precise`. */
  returnsPrecise = false;
  private readonly byDefinition = new Map<FunctionDefinition | undefined, Func[]>();

  constructor(
    readonly module: Module,
    readonly zeroInitialize: boolean,
    private readonly diagnostics: Diagnostics,
  ) {
    this.b = new FoldingBuilder(module);
  }

  instance(symbol: FunctionSymbol, args: readonly { readonly type: Type }[]): Func {
    const known = this.byDefinition.get(symbol.definition) ?? [];
    let fn = known.find(({ params }) => params.every((param, i) => param.type === args[i].type));
    if (fn) return fn;
    const { span, parameters } =
      symbol.definition ??
      this.diagnostics.fatal(this.b.span, `'${spellCall(symbol.name, symbol.parameters)}' is called but never defined`);
    fn = this.module.addFunction(symbol.name, symbol.returnType, span);
    fn.precision = symbol.precision ?? 'high';
    for (let i = 0; i < parameters.length; i++) {
      const param = this.module.addParam(fn.body, args[i].type, parameters[i].name);
      param.flags = parameters[i].flags;
      param.span = parameters[i].span;
    }
    this.byDefinition.set(symbol.definition, appended(known, fn));
    this.instances.push({ symbol, fn });
    return fn;
  }
}
