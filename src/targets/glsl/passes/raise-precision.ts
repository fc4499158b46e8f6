/**
 * Where the operands that are left would give an operation less precision than it is marked with, puts one of them in a
 * variable that has enough. Afterwards each value is marked with the precision to declare it in.
 *
 *   %x mediump = load @uv;  mul %x, 40000.0   =>   %x mediump = load @uv;  %wide = opaque %x;  mul %wide, 40000.0
 */

import { Builder } from '../../../ir/builder.js';
import { mustGet } from '../../../ir/collections.js';
import { after } from '../../../ir/cursor.js';
import { imageOperands } from '../../../ir/image-operands.js';
import type { Module } from '../../../ir/module.js';
import { type Inst, isConstantWhere } from '../../../ir/nodes.js';
import { Op } from '../../../ir/op.js';
import { hasTrait } from '../../../ir/opcodes/table.js';
import { Trait } from '../../../ir/opcodes/traits.js';
import { RELAXED, withPrecision } from '../../../ir/precision.js';
import { VOID } from '../../../ir/types.js';
import { someInst, walkModule } from '../../../ir/walk.js';
import {
  decidingOperands,
  declaredRank,
  followsOperands,
  hasPrecision,
  PRECISIONS,
  Rank,
  Ranks,
} from '../../../lower/precision/inference.js';
import type { Pass } from '../../../pass/pass.js';

/** Whether a value is exact even at `lowp`. */
function isTiny(value: Inst): boolean {
  return value.op === Op.undef || isConstantWhere(value, (x) => x === 0 || x === 1 || x === -1 || x === 0.5);
}

export function raisePrecision(module: Module): boolean {
  const start = module.idBound;
  const ranks = new Ranks(module, Rank.none);
  const b = new Builder(module);
  const isMixed = module.functions.some(({ body }) =>
    someInst(body, (inst) => (inst.flags & RELAXED) !== 0 || inst.op === Op.unpackHalf2x16),
  );
  /** Maps a value to the raised copy that its later users take instead, so that the author's name can move to it. */
  const raised = new Map<Inst, Inst>();

  const raise = (value: Inst, user: Inst, rank: Rank): Inst => {
    const isOperation = !hasTrait(value.op, Trait.leaf);
    b.at(user).flags = withPrecision(user.flags, PRECISIONS[rank]);
    if (isOperation) b.moveTo(after(value));
    const copy = b.op(Op.opaque, value);
    if (!isOperation) return copy;
    [copy.name, value.name] = [value.name, ''];
    raised.set(value, copy);
    return copy;
  };

  const losesNothing = (value: Inst): boolean => ranks.of(value) !== Rank.none || isTiny(value);

  /**
   * Picks the operand to raise, given the `rank` that the operands yield. A move needs one only if an operand has no
   * precision of its own.
   */
  const operandToRaise = (inst: Inst, rank: Rank): Inst | undefined => {
    const operands = decidingOperands(inst).filter(({ type }) => hasPrecision(type));
    if (hasTrait(inst.op, Trait.move) && (rank === Rank.none || operands.every(losesNothing))) return undefined;
    if (rank === Rank.none && !isMixed) return undefined;
    return operands.find((value) => value.parent && ranks.of(value) === rank) ?? operands[0];
  };

  /** The parts of a lookup's address are written as one vector, which must hold the constants among them. */
  const raiseAddress = (lookup: Inst): void => {
    const { coord, layer, compare, projector } = imageOperands(lookup);
    const parts = [coord, layer, compare, projector].filter((part) => part !== undefined);
    const best = parts.reduce((a, c) => (ranks.of(c) > ranks.of(a) ? c : a));
    if (ranks.of(best) === Rank.none || ranks.of(best) === Rank.high || parts.every(losesNothing)) return;
    lookup.args[lookup.args.indexOf(best)] = raise(best, lookup, Rank.high);
  };

  walkModule(module, (inst) => {
    const { op, type, args } = inst;
    for (let i = 0; i < args.length; i++) while (raised.has(args[i])) args[i] = mustGet(raised, args[i]);
    if (type === VOID) return;
    if (op === Op.sample || op === Op.fetch) raiseAddress(inst);
    const wanted = declaredRank(inst);
    let rank = ranks.infer(inst);
    const operand = rank < wanted && followsOperands(op) && operandToRaise(inst, rank);
    if (operand) {
      const copy = raise(operand, inst, wanted);
      inst.args = args.map((arg) => (arg === operand ? copy : arg));
      rank = wanted;
    }
    ranks.mark(inst, rank);
  });
  return ranks.changed || module.idBound > start;
}

export const RAISE_PRECISION: Pass = { name: 'raise-precision', needs: ['noMergedValues'], run: raisePrecision };
