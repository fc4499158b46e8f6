/**
 * Records on each operation the precision that the source computes it in. It must run before the optimizer removes the
 * variables that decide the precision.
 *
 *   %x = load @mediump;  mul %x, 2.0   =>   %x mediump = load @mediump;  mul mediump %x, 2.0
 *
 * An operation that a lowering may turn into bit tricks is left at high precision, which its expansion inherits.
 */
import type { Module } from '../../ir/module.js';
import type { Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { hasTrait } from '../../ir/opcodes/table.js';
import { Trait } from '../../ir/opcodes/traits.js';
import { hasScalar, isInteger, scalarOf } from '../../ir/type-queries.js';
import { VOID } from '../../ir/types.js';
import { walkModule } from '../../ir/walk.js';
import type { Pass } from '../../pass/pass.js';
import { esPrecisionOf, followsOperands, Rank, Ranks } from './inference.js';

/** Memory operations that may have a lower precision. The code that replaces a partial store inherits its flags. */
const READS_OR_WRITES = [Op.load, Op.store, Op.call, Op.sample, Op.fetch];

const holdsWords = ({ type }: Inst): boolean => !hasScalar(type) || type.scalar.bits === 32;

/** The front end gives a construct a result only for `?:`, whose precision is the higher of its two arms. */
function markResult({ target, args }: Inst, ranks: Ranks): void {
  const [result] = target.results;
  ranks.mark(result, Math.max(ranks.of(args[0]), ranks.noted(result) ?? Rank.none));
}

export interface PrecisionOptions {
  /** Whether an operation in the output takes its precision from its operands. Otherwise each states its own. */
  readonly followsOperands: boolean;
}

export function markPrecision(module: Module, options: PrecisionOptions): boolean {
  const { highpConstants, mediumpConstants } = module.modes;
  const infers = module.rules.precision !== 'stated';
  const isOptional = module.rules.precision !== 'required';
  // If the target does not infer precision, an unmarked operation is simply computed at full precision.
  if (!options.followsOperands && isOptional) return false;
  // Named constants have been folded, and cannot be told from literals any more.
  const ranks = new Ranks(
    module,
    highpConstants || isOptional ? Rank.high : mediumpConstants ? Rank.medium : Rank.none,
  );
  walkModule(module, (inst) => {
    const { op, type, args } = inst;
    if (infers && op === Op.exit && args.length > 0) markResult(inst, ranks);
    if ((type === VOID && op !== Op.store) || op === Op.var) return;
    let isWord = holdsWords(inst);
    for (let i = 0; i < args.length; i++) isWord &&= holdsWords(args[i]);
    const dividesIntegers = hasTrait(op, Trait.division) && isInteger(scalarOf(type));
    const mayRelax = isWord && !dividesIntegers && (followsOperands(op) || READS_OR_WRITES.includes(op));
    if (infers) {
      // Where precision is optional, built-in variables and functions have none of their own.
      const isExact =
        isOptional && (op === Op.unpackHalf2x16 || (args[0]?.op === Op.global && esPrecisionOf(args[0].variable)));
      const rank = isExact ? Rank.high : ranks.infer(inst);
      ranks.mark(inst, rank, mayRelax ? rank : Rank.high);
    } else if (!mayRelax) ranks.mark(inst, Rank.high);
  });
  return ranks.changed;
}

export const MARK_PRECISION: Pass<PrecisionOptions> = { name: 'mark-precision', run: markPrecision };
