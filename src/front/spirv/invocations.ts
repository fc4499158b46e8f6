/** Reads the instructions that belong to one stage, and the derivative, quad and subgroup instructions. */
import { aShader, hasDerivatives, type Stage } from '../../ir/interface.js';
import { constantIndex, type Inst } from '../../ir/nodes.js';
import { type Derivative, Discard, Op } from '../../ir/op.js';
import { ALL_INTRINSICS, isIntrinsicName } from '../../ir/opcodes/all-intrinsics.js';
import { ANY, FLOATS, INTEGERS, isOf } from '../../ir/opcodes/info.js';
import { BALLOT_INTRINSICS } from '../../ir/opcodes/vulkan/subgroups.js';
import { BOOL, U32, VOID } from '../../ir/types.js';
import { GroupOperation, Scope, Spv, SpvBuiltIn } from '../../spirv/enums.generated.js';
import { resultWords } from '../../spirv/grammar.js';
import { SPIRV_INTRINSICS } from '../../spirv/intrinsics.js';
import { DERIVATIVES, GROUP_OPERATIONS, type Reading } from '../../spirv/operations.js';
import { BALLOT } from '../shared/ballots.js';
import { Unsupported, unsupported } from './binary.js';
import { loadBuiltin, subgroupInvocation, subgroupSize } from './builtins.js';
import type { Handler, Handlers, Reader } from './reader.js';

export function requireStage({ module, binary }: Reader, ...stages: Stage[]): void {
  if (!stages.includes(module.stage)) binary.invalid(`${binary.name} belongs in ${aShader(stages.join(' or '))}`);
}

function inStage(stage: Stage, handler: Handler): Handler {
  return (r) => {
    requireStage(r, stage);
    return handler(r);
  };
}

function derivative(op: Op, kind: Derivative): Handler {
  return (r) => {
    if (!hasDerivatives(r.module)) requireStage(r, 'fragment');
    return r.b.opWith(op, kind, [r.components(3, FLOATS)]);
  };
}

/** Wraps a handler to check that the scope, in word 3, is `Subgroup`. The other operands follow it. */
function inSubgroup(handler: Handler): Handler {
  return (r) => {
    if (r.constant(3) !== Scope.Subgroup) throw new Unsupported(`${r.binary.name} on another scope than the subgroup`);
    return handler(r);
  };
}

/** The handler of an instruction that has rows in the table of intrinsics. */
export function intrinsicHandler(opcode: Spv): Handler | undefined {
  const readings = Object.entries(SPIRV_INTRINSICS).flatMap(([name, row]) => {
    const form = [row, row.withImmediate].find((candidate) => candidate?.opcode === opcode);
    return form && isIntrinsicName(name)
      ? [{ row: ALL_INTRINSICS[name], form, hasImmediate: form !== row || form.takesImmediate }]
      : [];
  });
  if (readings.length === 0) return undefined;
  const hasResult = resultWords(opcode) > 0;
  const start = hasResult ? 3 : 1;
  return (r) => {
    const reading = readings.find(({ form: { scope } }) => scope === undefined || scope === r.constant(start));
    if (!reading) throw new Unsupported(`${r.binary.name} on another scope than the subgroup`);
    const { row, form, hasImmediate } = reading;
    if (row.stages) requireStage(r, ...row.stages);
    const first = form.scope === undefined ? start : start + 1;
    const end = r.binary.length - (hasImmediate ? 1 : 0);
    const args = Array.from({ length: end - first }, (_, i) => {
      const value = r.value(first + i);
      return form.takesUnsigned && isOf(value.type, INTEGERS) ? r.integer(first + i, 'uint') : value;
    });
    if (row.name === 'subgroupRotate' && args.length === 3) args[2] = clusterSize(r);
    const immediate = hasImmediate ? r.constant(end) : 0;
    // A result whose type the row decides is then cast to the sign that the module gives it.
    const fixed = args.length > 0 ? row.result?.(args, immediate) : undefined;
    return r.b.intrinsic(row, args, immediate, fixed ?? (hasResult ? r.resultType : VOID));
  };
}

/** Reads an operation in `SUBGROUP_OPERATIONS`, which takes a value and perhaps a lane index. */
export function subgroupOperation({ op }: Reading): Handler {
  return inSubgroup((r) => {
    const args = r.binary.rest(4).map((_, i) => (i === 0 ? r.components(4, ANY) : r.unsigned(4 + i)));
    return r.b.emit(op, r.resultType, args);
  });
}

export function groupArithmetic({ op: combine, classes }: Reading): Handler {
  return inSubgroup((r) => {
    const kind = r.binary.word(4);
    const op = GROUP_OPERATIONS[kind];
    if (op === undefined) throw unsupported('GroupOperation', kind, 'group operation');
    const [only] = classes;
    const isSigned = classes.length === 1 && (only === 'int' || only === 'uint');
    const value = isSigned ? r.integer(5, only) : r.components(5, classes);
    return r.b.opWith(op, combine, op === Op.subgroupClusteredReduce ? [value, clusterSize(r)] : [value]);
  });
}

function clusterSize(r: Reader): Inst {
  const size = r.specializable(6, U32);
  const count = constantIndex(size) ?? 1;
  if (count === 0 || (count & (count - 1)) !== 0) r.binary.invalid('the size of a cluster must be a power of two');
  return size;
}

function vote(combine: Op, i: number): Handler {
  return (r) => r.b.opWith(Op.subgroupReduce, combine, [r.as(i, BOOL)]);
}

function quadSwap(r: Reader): Inst {
  const direction = r.constant(5);
  if (direction > 2) r.binary.invalid(`a quad has no direction ${direction}`);
  return r.b.opWith(Op.quadSwap, direction + 1, [r.components(4, ANY)]);
}

/** Reads an operation on the ballot in word `i`. */
function onBallot(r: Reader, name: keyof typeof BALLOT_INTRINSICS, i: number, second: (r: Reader) => Inst): Inst {
  return r.b.intrinsic(BALLOT_INTRINSICS[name], [r.as(i, BALLOT), second(r)]);
}

function bitCount(r: Reader): Inst {
  const kind = r.binary.word(4);
  if (kind > GroupOperation.ExclusiveScan) throw unsupported('GroupOperation', kind, 'group operation');
  if (kind === GroupOperation.Reduce) return onBallot(r, 'ballotCount', 5, subgroupSize);
  return onBallot(
    r,
    kind === GroupOperation.InclusiveScan ? 'ballotInclusiveCount' : 'ballotExclusiveCount',
    5,
    subgroupInvocation,
  );
}

export const INVOCATIONS: Handlers = {
  ...Object.fromEntries(DERIVATIVES.map(([op, kind, opcode]) => [opcode, derivative(op, kind)])),
  [Spv.DemoteToHelperInvocation]: inStage('fragment', ({ b }) => b.opWith(Op.discard, Discard.demote, [])),
  [Spv.IsHelperInvocationEXT]: inStage('fragment', (r) => loadBuiltin(r, SpvBuiltIn.HelperInvocation, BOOL)),

  [Spv.GroupNonUniformAll]: inSubgroup(vote(Op.and, 4)),
  [Spv.GroupNonUniformAny]: inSubgroup(vote(Op.or, 4)),
  [Spv.GroupNonUniformQuadSwap]: inSubgroup(quadSwap),
  [Spv.GroupNonUniformInverseBallot]: inSubgroup((r) => onBallot(r, 'ballotOwnBit', 4, subgroupInvocation)),
  [Spv.GroupNonUniformBallotBitExtract]: inSubgroup((r) =>
    onBallot(r, 'ballotBit', 4, () => r.b.cast(r.index(5), U32)),
  ),
  [Spv.GroupNonUniformBallotBitCount]: inSubgroup(bitCount),
  [Spv.GroupNonUniformBallotFindLSB]: inSubgroup((r) => onBallot(r, 'ballotLowest', 4, subgroupSize)),
  [Spv.GroupNonUniformBallotFindMSB]: inSubgroup((r) => onBallot(r, 'ballotHighest', 4, subgroupSize)),

  [Spv.SubgroupAllKHR]: vote(Op.and, 3),
  [Spv.SubgroupAnyKHR]: vote(Op.or, 3),
  [Spv.SubgroupAllEqualKHR]: (r) => r.b.op(Op.subgroupAllEqual, r.components(3, ANY)),
  [Spv.SubgroupBallotKHR]: (r) => r.b.intrinsic('subgroupBallot', [r.value(3)]),
  [Spv.SubgroupFirstInvocationKHR]: (r) => r.b.op(Op.subgroupBroadcastFirst, r.components(3, ANY)),
  [Spv.SubgroupReadInvocationKHR]: (r) => r.b.op(Op.subgroupShuffle, r.components(3, ANY), r.unsigned(4)),
};
