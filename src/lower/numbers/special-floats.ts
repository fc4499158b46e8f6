/**
 * Builds floats from their bits if they have no dependable literal. For example, WGSL and GLSL ES have none for
 * infinities and NaNs, Dawn reads `-0.0` as zero, and ANGLE does so in a vector or an array.
 */
import { Builder } from '../../ir/builder.js';
import { after, startOf } from '../../ir/cursor.js';
import type { Module } from '../../ir/module.js';
import type { Func, Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { evaluate } from '../../ir/opcodes/table.js';
import { partType } from '../../ir/type-queries.js';
import { F32, U32 } from '../../ir/types.js';
import { asNumber, everyScalar, partsOf, type Scalar, type Value } from '../../ir/values.js';

export function hasLiteral(value: Value): boolean {
  return everyScalar(value, scalarHasLiteral);
}

function scalarHasLiteral(x: Scalar): boolean {
  return typeof x !== 'number' || (Number.isFinite(x) && !Object.is(x, -0));
}

function nameFor(x: number): string {
  if (Number.isNaN(x)) return 'nan';
  return x === 0 ? 'minus_zero' : x < 0 ? 'minus_infinity' : 'infinity';
}

/**
 * The special floats of one function. Each constant is built once, at the function's start, however often it is used.
 */
export class SpecialFloats {
  private readonly builder: Builder;
  private readonly built = new Map<Inst, Inst>();
  private last: Inst | undefined;

  constructor(
    private readonly module: Module,
    private readonly fn: Func,
  ) {
    this.builder = new Builder(module);
  }

  /** Returns a value equal to the constant, in which only the scalars that have a safe literal are still constants. */
  replace(constant: Inst): Inst {
    if (hasLiteral(constant.value)) return constant;
    let value = this.built.get(constant);
    if (!value) {
      value = this.build(constant);
      this.built.set(constant, value);
      this.last = value;
    }
    return value;
  }

  private build({ type, value, name }: Inst): Inst {
    const { module } = this;
    if (type === F32) {
      const bits = evaluate({ op: Op.bitcast, type: U32, args: [{ type }], imm: 0 }, [value]);
      const hidden = this.atEnd().op(Op.opaque, module.constant(U32, bits));
      hidden.name = `${nameFor(asNumber(value))}_bits`;
      return this.builder.bitcast(hidden, F32);
    }
    if (type.kind === 'scalar') {
      const single = this.replace(module.constant(F32, value));
      return this.atEnd().convert(single, type);
    }
    const parts = partsOf(value).map((part, i) => this.replace(module.constant(partType(type, i), part)));
    const isSplat = type.kind === 'vector' && parts.every((part) => part === parts[0]);
    const whole = isSplat ? this.atEnd().splat(parts[0], parts.length) : this.atEnd().construct(type, parts);
    whole.name = name;
    return whole;
  }

  private atEnd(): Builder {
    return this.builder.moveTo(this.last ? after(this.last) : startOf(this.fn.body));
  }
}
