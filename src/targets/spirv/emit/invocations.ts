/** Derivatives, interpolation, subgroup operations, intrinsics and the other instructions of a stage. */
import type { Inst } from '../../../ir/nodes.js';
import { Derivative, Op } from '../../../ir/op.js';
import { isHandle, scalarOf } from '../../../ir/type-queries.js';
import { BOOL, VOID } from '../../../ir/types.js';
import { Scope, Spv, SpvCapability, Std450 } from '../../../spirv/enums.generated.js';
import { SPIRV_INTRINSICS } from '../../../spirv/intrinsics.js';
import { DERIVATIVES, GROUP_ARITHMETIC, GROUP_OPERATIONS, SUBGROUP_OPERATIONS } from '../../../spirv/operations.js';
import { BALLOT_WRITERS } from './ballots.js';
import type { Code, Writer, Writers } from './code.js';
import { MATRIX_WRITERS } from './cooperative-matrices.js';
import { handleId } from './images.js';
import { writeIntegerDot } from './integer-dot.js';
import type { Instruction } from './words.js';

/** The one instruction of `NonSemantic.DebugPrintf`. */
const DEBUG_PRINTF = 1;

const derivative: Writer = (code, { op, imm, args }) => {
  if (imm !== Derivative.any) code.sections.require(SpvCapability.DerivativeControl);
  const [, , opcode] = DERIVATIVES.find((row) => row[0] === op && row[1] === imm) as (typeof DERIVATIVES)[number];
  return [opcode, code.id(args[0])];
};

function interpolation(instruction: Std450): Writer {
  return (code, { args }) => {
    code.sections.require(SpvCapability.InterpolationFunction);
    return code.extended(instruction, ...code.idsOf(args));
  };
}

const print: Writer = (code, { format, args }) => {
  const { sections } = code;
  if (sections.minor < 6) sections.requireExtension('SPV_KHR_non_semantic_info');
  const set = sections.instructionSet('NonSemantic.DebugPrintf');
  return code.emit(VOID, [Spv.ExtInst, set, DEBUG_PRINTF, sections.string(format), ...code.idsOf(args)]);
};

function inSubgroup(code: Code, capability: SpvCapability, opcode: Spv, ...operands: number[]): Instruction {
  code.sections.require(SpvCapability.GroupNonUniform);
  code.sections.require(capability);
  return [opcode, code.types.uint(Scope.Subgroup), ...operands];
}

function subgroup(capability: SpvCapability): Writer {
  return (code, { op, args }) =>
    inSubgroup(code, capability, SUBGROUP_OPERATIONS.opcodeOf(op, 'uint'), ...code.idsOf(args));
}

const intrinsic: Writer = (code, inst) => {
  if (inst.intrinsic === 'integerDot') return writeIntegerDot(code, inst);
  const own = MATRIX_WRITERS[inst.intrinsic] ?? BALLOT_WRITERS[inst.intrinsic];
  if (own) return own(code, inst);
  const row = SPIRV_INTRINSICS[inst.intrinsic] ?? code.refuse(`has no '${inst.intrinsic}'`);
  const form = (inst.imm !== 0 && row.withImmediate) || row;
  const operands = inst.args.map((arg) => (isHandle(arg.type) ? handleId(code, arg) : code.id(arg)));
  if (!form.capabilities) code.sections.requireFor('Op', form.opcode);
  for (const capability of form.capabilities ?? []) code.sections.require(capability);
  if (form.scope !== undefined) operands.unshift(code.types.uint(form.scope));
  if (form !== row || form.takesImmediate) operands.push(code.types.uint(inst.imm));
  return [form.opcode, ...operands];
};

/** Whether a broadcast's lane operand is allowed: before SPIR-V 1.5 it must be a constant. */
const hasFixedLane = (code: Code, { args }: Inst): boolean => code.sections.minor >= 5 || code.isConstant(args[1]);

const broadcast: Writer = (code, inst) => {
  if (hasFixedLane(code, inst)) return subgroup(SpvCapability.GroupNonUniformBallot)(code, inst);
  return inSubgroup(code, SpvCapability.GroupNonUniformShuffle, Spv.GroupNonUniformShuffle, ...code.idsOf(inst.args));
};

const quadBroadcast: Writer = (code, inst) => {
  if (!hasFixedLane(code, inst))
    code.refuse('needs the lane of a quad broadcast to be a constant', 'compile for Vulkan 1.2');
  return subgroup(SpvCapability.GroupNonUniformQuad)(code, inst);
};

const combine: Writer = (code, { op, imm, type, args }) => {
  const operands = code.idsOf(args);
  if (op === Op.subgroupReduce && type === BOOL && imm !== Op.xor) {
    const vote = imm === Op.and ? Spv.GroupNonUniformAll : Spv.GroupNonUniformAny;
    return inSubgroup(code, SpvCapability.GroupNonUniformVote, vote, ...operands);
  }
  const capability =
    op === Op.subgroupClusteredReduce
      ? SpvCapability.GroupNonUniformClustered
      : SpvCapability.GroupNonUniformArithmetic;
  const opcode = GROUP_ARITHMETIC.opcodeOf(imm, scalarOf(type).class);
  return inSubgroup(code, capability, opcode, GROUP_OPERATIONS.indexOf(op), ...operands);
};

export const INVOCATION_WRITERS: Writers = {
  /** A discard that may stop the fragment ends its block, and is written with the control flow. */
  [Op.discard]: (code) => {
    code.sections.require(SpvCapability.DemoteToHelperInvocation);
    return [Spv.DemoteToHelperInvocation];
  },
  [Op.ddx]: derivative,
  [Op.ddy]: derivative,
  [Op.fwidth]: derivative,
  [Op.interpolateAtCentroid]: interpolation(Std450.InterpolateAtCentroid),
  [Op.interpolateAtSample]: interpolation(Std450.InterpolateAtSample),
  [Op.interpolateAtOffset]: interpolation(Std450.InterpolateAtOffset),
  [Op.print]: print,
  [Op.intrinsic]: intrinsic,

  [Op.subgroupAllEqual]: subgroup(SpvCapability.GroupNonUniformVote),
  [Op.subgroupBroadcast]: broadcast,
  [Op.subgroupBroadcastFirst]: subgroup(SpvCapability.GroupNonUniformBallot),
  [Op.subgroupShuffle]: subgroup(SpvCapability.GroupNonUniformShuffle),
  [Op.subgroupShuffleXor]: subgroup(SpvCapability.GroupNonUniformShuffle),
  [Op.subgroupShuffleUp]: subgroup(SpvCapability.GroupNonUniformShuffleRelative),
  [Op.subgroupShuffleDown]: subgroup(SpvCapability.GroupNonUniformShuffleRelative),
  ...Object.fromEntries(GROUP_OPERATIONS.map((op) => [op, combine])),
  [Op.quadBroadcast]: quadBroadcast,
  [Op.quadSwap]: (code, { imm, args }) =>
    inSubgroup(
      code,
      SpvCapability.GroupNonUniformQuad,
      Spv.GroupNonUniformQuadSwap,
      code.id(args[0]),
      code.types.uint(imm - 1),
    ),
};
