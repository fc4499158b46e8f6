/** Writes the intrinsic `integerDot`. */
import type { Inst } from '../../../ir/nodes.js';
import { componentCount, scalarOf } from '../../../ir/type-queries.js';
import { Spv, SpvCapability } from '../../../spirv/enums.generated.js';
import type { Writer } from './code.js';

/** By the number of signed operands, the plain and the accumulating instruction. */
const OPCODES = [
  [Spv.UDot, Spv.UDotAccSat],
  [Spv.SUDot, Spv.SUDotAccSat],
  [Spv.SDot, Spv.SDotAccSat],
];

/** The only `PackedVectorFormat`. */
const FOUR_BYTES = 0;

const isSigned = ({ type }: Inst): boolean => scalarOf(type).class === 'int';

export const writeIntegerDot: Writer = (code, { args: [x, y, ...sums] }) => {
  const isPacked = x.type.kind === 'scalar';
  const isOfBytes = scalarOf(x.type).bits === 8 && componentCount(x.type) === 4;
  code.sections.require(SpvCapability.DotProduct);
  if (isPacked) code.sections.require(SpvCapability.DotProductInput4x8BitPacked);
  else code.sections.require(isOfBytes ? SpvCapability.DotProductInput4x8Bit : SpvCapability.DotProductInputAll);
  // Of operands with mixed signs, the signed one comes first.
  const factors = isSigned(y) && !isSigned(x) ? [y, x] : [x, y];
  const opcode = OPCODES[factors.filter(isSigned).length][sums.length];
  return [opcode, ...code.idsOf([...factors, ...sums]), ...(isPacked ? [FOUR_BYTES] : [])];
};
