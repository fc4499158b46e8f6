/**
 * Keeps a driver from fusing or reordering precise operations, in a language that has no `precise`.
 *
 *   %p precise = mul %a, %b;  add %p, %c   =>   %p precise = mul %a, %b;  add (call @rounded %p), %c
 *
 * `rounded` passes a float's bits through an integer `min`, which changes one NaN into another and nothing else. Since
 * that is not the identity, no compiler may remove it, and the rounded result has to exist. It needs no uniform or
 * built-in, and costs one integer instruction.
 */
import { Builder } from '../../ir/builder.js';
import type { Module } from '../../ir/module.js';
import { Flag, type Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { hasTrait, OPCODES } from '../../ir/opcodes/table.js';
import { Trait } from '../../ir/opcodes/traits.js';
import { hasScalar, scalarOf } from '../../ir/type-queries.js';
import { F16, F32, U32 } from '../../ir/types.js';
import { walkModule } from '../../ir/walk.js';
import { PROPAGATE_PRECISE, type PreciseOptions } from '../../opt/propagate-precise.js';
import type { Pass } from '../../pass/pass.js';
import type { Runner } from '../../pass/runner.js';
import { construct, routine, Term } from '../operations/term.js';
import { roundToFloat16 } from './float16.js';

const LAST_NAN_BUT_ONE = 0xfffffffe;

const rounded = routine('rounded', ['x'], (x) => x.as(U32).min(LAST_NAN_BUT_ONE).as(F32));

/** Fences the values in `declared`, which are those whose roundings must be kept. */
export function fenceRoundings(module: Module, { declared }: PreciseOptions): boolean {
  if (!declared?.size) return false;
  const start = module.idBound;
  const b = new Builder(module);
  walkModule(module, (inst) => {
    if (!declared.has(inst) || !rounds(inst)) return;
    const copy = b.at(inst).emit(inst.op, inst.type, [...inst.args], inst.imm);
    b.flags = Flag.precise;
    inst.replaceWith(fence(new Term(b, copy)).inst);
  });
  return module.idBound > start;
}

function fence(x: Term): Term {
  if (x.type.kind === 'matrix') return construct(x.type, x.parts().map(fence));
  // A driver may leave out a rounding to 16 bits whose result is widened again, so that rounding is redone on the bits.
  return x.scalar === F16 ? roundToFloat16(x.to(F32)).to(F16) : rounded(x);
}

/** Whether the instruction rounds its result. Doubles need no fence: targets without `precise` emulate them. */
function rounds({ op, type, args }: Inst): boolean {
  if (!hasScalar(type) || (type.scalar !== F32 && type.scalar !== F16)) return false;
  if (op === Op.convert) return scalarOf(args[0].type).bits >= type.scalar.bits;
  return OPCODES[op].evaluator !== undefined && op !== Op.bitcast && !hasTrait(op, Trait.exact);
}

export const FENCE_ROUNDINGS: Pass<PreciseOptions> = { name: 'fence-roundings', run: fenceRoundings };

/** Propagates `precise`, then fences the values that the source declares precise, which the flags alone do not show. */
export function keepPreciseRoundings(run: Runner): void {
  const declared = new Set<Inst>();
  run(PROPAGATE_PRECISE, { declared });
  run(FENCE_ROUNDINGS, { declared });
}
