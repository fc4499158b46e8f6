/** The state that the emitter keeps while it builds IR from the checked tree. */
import { mustGet } from '../../../ir/collections.js';
import { Module } from '../../../ir/module.js';
import { Flag, type Func, type Inst, type Region } from '../../../ir/nodes.js';
import type { IntrinsicTable } from '../../../ir/opcodes/intrinsics.js';
import { isAggregate } from '../../../ir/type-queries.js';
import type * as Ir from '../../../ir/types.js';
import type { Value } from '../../../ir/values.js';
import type { Diagnostics } from '../../../source/diagnostics.js';
import type { Span } from '../../../source/files.js';
import { LIMITS } from '../../../source/limits.js';
import type { Callee } from '../tree/expressions.js';
import type { Reporter } from '../tree/overload.js';
import type { FunctionSymbol, Program } from '../tree/program.js';
import type { OverrideCount, Type } from '../types/types.js';
import { FormulaBuilder } from './formula-builder.js';
import { type TypeContext, Types } from './types.js';

/** What the emitter must know of the target. */
export interface TargetTraits {
  /** A buffer keeps its declared type, atomics included. Otherwise it becomes a block of plain numbers. */
  readonly bareBuffers?: boolean;
  /** The intrinsics that the target has. A built-in function that is one of them is not expanded. */
  readonly intrinsics?: IntrinsicTable<unknown>;
  /** Each `let` is also stored to a variable of its name, for a trace to show. */
  readonly keepsLocals?: boolean;
}

export class Emitter implements TypeContext, Reporter {
  readonly module = new Module();
  readonly b = new FormulaBuilder(this.module);
  readonly types = new Types(this);
  /** The functions in order of first mention. This is the worklist for bodies, so that the emitter does not recurse. */
  readonly functions = new Map<FunctionSymbol, Func>();
  /** By the index of an override, its value: a constant if it has been fixed. */
  readonly overrides: Inst[] = [];
  readonly lengths = new Map<OverrideCount, number | Ir.Override>();
  /** By the index of a module-scope variable, its pointer. */
  readonly globals: Inst[] = [];
  /** By index, the pointer of each `var` of the current function, and the value of each `let` and parameter. */
  locals: Inst[] = [];
  /** The constructs that `break` and `continue` would leave. */
  breakTarget: Inst | undefined = undefined;
  continueTarget: Inst | undefined = undefined;
  /** The bodies of the loops whose continuing regions are being built. */
  readonly finishedBodies: Region[] = [];
  /** For a value of such a body, the variable that carries it to the continuing region. */
  readonly carriers = new Map<Inst, Inst>();
  /** Caches aggregate constants by value and zeros by type, because the module's interning reads every scalar. */
  private readonly aggregates = new Map<Value | Type, Inst>();
  /** The total number of scalars in the cached zeros. */
  private zeros = 0;

  constructor(
    readonly program: Program,
    readonly target: TargetTraits,
    readonly diagnostics: Diagnostics,
  ) {}

  /** Returns the constant `value`, or zero if it is left out. */
  constant(type: Type, value?: Value): Inst {
    const irType = this.types.of(type);
    // Scalars bypass the cache, since a `Map` treats 0 and -0 as one key.
    if (value !== undefined && !isAggregate(irType)) return this.module.constant(irType, value);
    let inst = this.aggregates.get(value ?? type);
    if (inst?.type !== irType) {
      if (value === undefined) this.zeros += type.scalars;
      if (this.zeros > LIMITS.constantSize)
        this.refuse(`the shader's variables come to more than the limit of ${LIMITS.constantSize} scalars`);
      inst = value === undefined ? this.module.number(irType, 0) : this.module.constant(irType, value);
      this.aggregates.set(value ?? type, inst);
    }
    return inst;
  }

  /** Returns the IR function for a function of the program. Its body is built later. */
  function(callee: Callee): Func {
    const symbol = this.program.functions[callee.index];
    let fn = this.functions.get(symbol);
    if (fn) return fn;
    fn = this.module.addFunction(symbol.name, this.types.of(symbol.result), symbol.span);
    for (const { type, name, span } of symbol.parameters) {
      const param = this.module.addParam(fn.body, this.types.of(type), name);
      param.span = span;
      param.flags = accessFlags(type);
    }
    this.functions.set(symbol, fn);
    return fn;
  }

  get hasBareBuffers(): boolean {
    return this.target.bareBuffers ?? false;
  }

  lengthOf(count: OverrideCount): number | Ir.Override {
    return mustGet(this.lengths, count);
  }

  refuse(message: string): never {
    return this.fail(this.b.span, message);
  }

  fail(span: Span, message: string, hint?: string): never {
    return this.diagnostics.fatal(span, message, hint);
  }

  rejectValue(span: Span, message: string, hint?: string): void {
    this.diagnostics.error(span, message, hint);
  }
}

function accessFlags(type: Type): Flag {
  const isLimited =
    type.kind === 'pointer' ? type.space === 'storage' : type.kind === 'texture' && type.usage === 'storage';
  if (!isLimited || !('access' in type) || type.access === 'read_write') return Flag.none;
  return type.access === 'read' ? Flag.readonly : Flag.writeonly;
}
