/** Reads `OpSwitch`. */
import type { CaseLabels, Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { INTEGERS } from '../../ir/opcodes/info.js';
import { scalarOf } from '../../ir/type-queries.js';
import { I32, U32 } from '../../ir/types.js';
import { wrapper } from '../../ir/values.js';
import type { Block } from './flow-graph.js';
import type { Reader } from './reader.js';

/** Opens a `switch` for the current `OpSwitch`. Returns it, and the block that each of its empty regions leads to. */
export function openSwitch(r: Reader, { successors }: Block): [Inst, Block[]] {
  const { b, binary, module } = r;
  const value = r.components(1, INTEGERS);
  const type = scalarOf(value.type);
  if (value.type !== type) b.mismatch([value.type]);
  const isInt64 = type.bits === 64;
  const literals = successors.slice(1).map((_, i) => {
    if (!isInt64) return wrapper(type)(binary.word(3 + 2 * i));
    return wrapper(type)((BigInt(binary.word(4 + 3 * i)) << 32n) | BigInt(binary.word(3 + 3 * i)));
  });
  if (new Set(literals).size < literals.length) binary.invalid('OpSwitch has one case twice');
  // The IR switches on 32 bits, so a 64-bit selector is first mapped to the index of its case.
  const numbered = (rest: Inst, i: number): Inst =>
    b.op(Op.select, b.op(Op.eq, value, module.constant(type, literals[i])), b.int(i), rest);
  const selector = isInt64
    ? [...literals.keys()].reduce(numbered, b.int(-1))
    : b.convert(value, type.class === 'int' ? I32 : U32);
  const cases = new Map<Block, CaseLabels[number][]>();
  const add = (target: Block, label: CaseLabels[number]): unknown =>
    cases.get(target)?.push(label) ?? cases.set(target, [label]);
  for (const [i, literal] of literals.entries()) add(successors[i + 1], isInt64 ? i : Number(literal));
  add(successors[0], 'default');
  return [b.open(Op.switch, [selector], cases.size, [...cases.values()]), [...cases.keys()]];
}
