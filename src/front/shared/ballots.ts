/** Builds the IR of ballot operations for both front ends. A ballot is four words, with a bit per invocation. */
import type { Builder } from '../../ir/builder.js';
import type { Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { I32, type ScalarType, U32, vectorOf } from '../../ir/types.js';

export const BALLOT = vectorOf(U32, 4);

const WORD_STARTS = [0, 32, 64, 96];

type BallotRecipe = (b: Builder, args: Inst[]) => Inst;

/** The ballot of the invocations numbered below `count`. */
export function ballotBelow(b: Builder, count: Inst): Inst {
  const all = (n: number): Inst => b.number(BALLOT, n);
  const starts = b.module.constant(BALLOT, WORD_STARTS);
  const inWord = b.op(Op.sub, b.op(Op.max, b.splat(count, 4), starts), starts);
  const partial = b.op(Op.sub, b.op(Op.shl, all(1), b.op(Op.min, inWord, all(31))), all(1));
  return b.op(Op.select, b.op(Op.ge, inWord, all(32)), all(-1), partial);
}

export function ballotUpTo(b: Builder, last: Inst): Inst {
  return ballotBelow(b, b.op(Op.add, last, b.uint(1)));
}

/** Makes a recipe that takes a ballot and a bound, and counts the ballot's bits within `mask(bound)`. */
export function countBits(mask: typeof ballotBelow): BallotRecipe {
  return (b, [ballot, bound]) =>
    b.parts(b.op(Op.bitCount, b.op(Op.and, ballot, mask(b, bound)))).reduce((sum, part) => b.op(Op.add, sum, part));
}

export const ballotBit: BallotRecipe = (b, [ballot, index]) => {
  const word = b.extract(ballot, b.op(Op.shr, index, b.uint(5)));
  const bit = b.op(Op.and, b.op(Op.shr, word, b.op(Op.and, index, b.uint(31))), b.uint(1));
  return b.op(Op.ne, bit, b.uint(0));
};

/**
 * Searches each word, and picks the best result. An empty word gives all ones, which loses an unsigned `min` and a
 * signed `max`.
 */
function findBit(search: Op, pick: Op, comparedAs: ScalarType): BallotRecipe {
  return (b, [ballot, size]) => {
    const found = b.op(search, b.op(Op.and, ballot, ballotBelow(b, size)));
    const lanes = b.convert(b.op(Op.or, found, b.module.constant(BALLOT, WORD_STARTS)), comparedAs);
    const lane = b.parts(lanes).reduce((best, next) => b.op(pick, best, next));
    return b.convert(lane, U32);
  };
}

/** `lowestBit` and `highestBit` take a ballot and the subgroup size. */
export const lowestBit = findBit(Op.findLsb, Op.min, U32);
export const highestBit = findBit(Op.findMsb, Op.max, I32);

/** The recipes for `gl_SubgroupEqMask` and the other masks, which take the invocation id and the subgroup size. */
export const BALLOT_MASKS: Record<string, BallotRecipe> = {
  Eq: (b, [id]) => b.op(Op.xor, ballotUpTo(b, id), ballotBelow(b, id)),
  Ge: (b, [id, size]) => b.op(Op.xor, ballotBelow(b, size), ballotBelow(b, id)),
  Gt: (b, [id, size]) => b.op(Op.xor, ballotBelow(b, size), ballotUpTo(b, id)),
  Le: (b, [id]) => ballotUpTo(b, id),
  Lt: (b, [id]) => ballotBelow(b, id),
};
