/** The operations on cooperative matrices. Their type brings the capability, so none declares it. */
import { cooperativeMatrixOf } from '../../../ir/cooperative-matrices.js';
import type { Inst } from '../../../ir/nodes.js';
import type { IntrinsicTable } from '../../../ir/opcodes/intrinsics.js';
import { type CooperativeMatrixType, scalarType } from '../../../ir/types.js';
import { CONVERSIONS, ELEMENTWISE, SIGNED_OPERANDS } from '../../../spirv/cooperative-matrices.js';
import { CooperativeMatrixOperands, Spv } from '../../../spirv/enums.generated.js';
import { CORE_OPERATIONS } from '../../../spirv/operations.js';
import type { Code, Writer } from './code.js';
import { type Direction, memoryOperands } from './memory-model.js';
import type { Instruction } from './words.js';

const matrixType = ({ type }: Inst): CooperativeMatrixType => type as CooperativeMatrixType;

const plain =
  (opcode: Spv): Writer =>
  (code, { args }) => [opcode, ...code.idsOf(args)];

const elementwise: Writer = (code, inst) => [
  CORE_OPERATIONS.opcodeOf(ELEMENTWISE[inst.intrinsic as keyof typeof ELEMENTWISE], matrixType(inst).element.class),
  ...code.idsOf(inst.args),
];

const bitcast: Writer = (code, { type, args: [matrix] }) =>
  type === matrix.type ? code.id(matrix) : [Spv.Bitcast, code.id(matrix)];

/** An integer changes its width first, by its own signedness, and then its signedness. */
const convert: Writer = (code, inst) => {
  const [matrix] = inst.args;
  const [from, to] = [matrixType(matrix).element, matrixType(inst).element];
  const areIntegers = from.class !== 'float' && to.class !== 'float';
  if (from === to || (areIntegers && from.bits === to.bits)) return bitcast(code, inst);
  const reached = areIntegers ? scalarType(from.class, to.bits) : to;
  const [opcode] = CONVERSIONS.find((row) => row[1] === from.class && row[2] === reached.class) as readonly Spv[];
  const conversion: Instruction = [opcode, code.id(matrix)];
  if (reached === to) return conversion;
  return [Spv.Bitcast, code.emit(cooperativeMatrixOf(reached, matrixType(inst).shape), conversion)];
};

const mulAdd: Writer = (code, inst) => {
  let mask = inst.imm ? CooperativeMatrixOperands.SaturatingAccumulationKHR : 0;
  for (const [i, matrix] of [...inst.args, inst].entries())
    if (matrixType(matrix).element.class === 'int') mask |= SIGNED_OPERANDS[i];
  return [Spv.CooperativeMatrixMulAddKHR, ...code.idsOf(inst.args), ...(mask ? [mask] : [])];
};

/** The operands of a load or a store from the layout on. */
function placement(code: Code, { args: [pointer, layout, stride], imm }: Inst, direction: Direction): number[] {
  if (!code.isConstant(layout)) code.refuse('needs a constant for the layout of a cooperative matrix');
  return [code.id(layout), code.id(stride), ...memoryOperands(code, pointer, direction, imm)];
}

export const MATRIX_WRITERS: IntrinsicTable<Writer> = {
  ...Object.fromEntries(Object.keys(ELEMENTWISE).map((name) => [name, elementwise])),
  coopSplat: plain(Spv.CompositeConstruct),
  coopScale: plain(Spv.MatrixTimesScalar),
  coopConvert: convert,
  coopBitcast: bitcast,
  coopMulAdd: mulAdd,
  coopLength: (code, { args: [matrix] }) => [Spv.CooperativeMatrixLengthKHR, code.types.of(matrix.type)],
  coopLoad: (code, inst) => [Spv.CooperativeMatrixLoadKHR, code.id(inst.args[0]), ...placement(code, inst, 'read')],
  coopStore: (code, inst) => {
    const [pointer, , , matrix] = inst.args;
    return [Spv.CooperativeMatrixStoreKHR, code.id(pointer), code.id(matrix), ...placement(code, inst, 'write')];
  },
};
