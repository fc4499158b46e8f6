import type { Module } from '../../../ir/module.js';
import type { Func, Inst } from '../../../ir/nodes.js';
import type { Type } from '../../../ir/types.js';
import type { Diagnostics } from '../../../source/diagnostics.js';
import { spellCall } from '../check/calls.js';
import { FoldingBuilder } from '../folding.js';
import type { Expr, FunctionDefinition, FunctionSymbol } from '../tree.js';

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

  instance(symbol: FunctionSymbol, types: readonly Type[]): Func {
    const known = this.byDefinition.get(symbol.definition) ?? [];
    let fn = known.find(({ params }) => params.every((param, i) => param.type === types[i]));
    if (fn) return fn;
    const { span, parameters } =
      symbol.definition ??
      this.diagnostics.fatal(this.b.span, `'${spellCall(symbol.name, symbol.parameters)}' is called but never defined`);
    fn = this.module.addFunction(symbol.name, symbol.returnType, span);
    fn.precision = symbol.precision ?? 'high';
    for (const [i, { name, flags, span }] of parameters.entries()) {
      Object.assign(this.module.addParam(fn.body, types[i], name), { flags, span });
    }
    this.byDefinition.set(symbol.definition, [...known, fn]);
    this.instances.push({ symbol, fn });
    return fn;
  }
}
