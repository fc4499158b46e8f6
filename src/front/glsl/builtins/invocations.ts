/** The built-in functions of a stage, of memory shared between invocations, and of subgroups. */

import type { Builder } from '../../../ir/builder.js';
import type { Inst } from '../../../ir/nodes.js';
import { Barrier, Derivative, Op } from '../../../ir/op.js';
import { BOOL, F16, F32, F64, I32, I64, U32, U64, VOID } from '../../../ir/types.js';
import { ballotBelow, ballotBit, ballotUpTo, countBits, highestBit, lowestBit } from '../../shared/ballots.js';
import * as gates from '../language/gates.js';
import { type Gate, inStage, MEMORY_SCOPES } from '../language/gates.js';
import { direct, identity } from '../recipes.js';
import { type Expr, Kind, type Recipe, rootVariable } from '../tree.js';
import { operations } from './math.js';
import {
  type Family,
  FLOAT,
  FLOATS,
  family,
  type Group,
  INTEGERS,
  pure,
  SHORT_FLOATS,
  type Traits,
} from './overload.js';

function withImmediate(op: Op, imm: number): Recipe {
  return (b, args) => b.opWith(op, imm, args);
}

// Stages

/** That of a constant is a constant, zero. */
function derivatives(suffix: string, kind: Derivative, gate: Gate): Family {
  const of =
    (op: Op): Recipe =>
    (b, args, type) =>
      args[0].op === Op.constant ? b.number(type, 0) : b.opWith(op, kind, args);
  return pure('T(T)', SHORT_FLOATS, inStage('fragment', gate), {
    [`dFdx${suffix}`]: of(Op.ddx),
    [`dFdy${suffix}`]: of(Op.ddy),
    [`fwidth${suffix}`]: of(Op.fwidth),
  });
}

function interpolation(name: string, operands: string): Family {
  const objection = ([interpolant]: readonly Expr[]): string | undefined =>
    rootVariable(interpolant)?.space === 'input' ? undefined : 'the first argument must be an input of the shader';
  const gate = inStage('fragment', gates.SAMPLE_INTERPOLATION);
  return family(`T(memory T${operands})`, SHORT_FLOATS, gate, operations(name), { objection });
}

function onStream(op: Op): Recipe {
  return (b, [stream]) => b.opWith(op, stream ? Number(stream.value) : 0, []);
}

function stageFunctions(): Family[] {
  const fragment = (extension: string): Gate => `fragment&${extension}`;
  return [
    derivatives('', Derivative.any, '110 es300 OES_standard_derivatives'),
    derivatives('Coarse', Derivative.coarse, '450 ARB_derivative_control'),
    derivatives('Fine', Derivative.fine, '450 ARB_derivative_control'),
    interpolation('interpolateAtCentroid', ''),
    interpolation('interpolateAtSample', ', int'),
    interpolation('interpolateAtOffset', ', vec2'),
    family('void()', FLOAT, 'geometry', {
      EmitVertex: onStream(Op.emitVertex),
      EndPrimitive: onStream(Op.endPrimitive),
    }),
    family('void(const int)', FLOAT, inStage('geometry', '400 ARB_gpu_shader5'), {
      EmitStreamVertex: onStream(Op.emitVertex),
      EndStreamPrimitive: onStream(Op.endPrimitive),
    }),
    family(
      'vec4()',
      FLOAT,
      'vertex&compat',
      { ftransform: direct(Op.matMul) },
      { implicit: ['gl_ModelViewProjectionMatrix', 'gl_Vertex'] },
    ),
    family(
      'bool()',
      FLOAT,
      fragment('EXT_demote_to_helper_invocation'),
      { helperInvocationEXT: identity },
      { implicit: ['gl_HelperInvocation'] },
    ),
  ];
}

// Atomics and barriers

/** The constants of GL_KHR_memory_scope_semantics, which are SPIR-V's. */
export const SCOPES = { Device: 1, Workgroup: 2, Subgroup: 3, Invocation: 4, QueueFamily: 5 };
export const STORAGE_SEMANTICS = { None: 0, Buffer: 0x40, Shared: 0x100, Image: 0x800, Output: 0x1000 };
export const SEMANTICS = {
  Relaxed: 0,
  Acquire: 2,
  Release: 4,
  AcquireRelease: 8,
  MakeAvailable: 0x2000,
  MakeVisible: 0x4000,
  Volatile: 0x8000,
};

const ALL_MEMORY = Barrier.workgroupMemory | Barrier.bufferMemory | Barrier.imageMemory;

function memoryOf(storage: Inst): Barrier {
  const bits = storage.value as number;
  return (
    (bits & STORAGE_SEMANTICS.Shared ? Barrier.workgroupMemory : 0) |
    (bits & STORAGE_SEMANTICS.Buffer ? Barrier.bufferMemory : 0) |
    (bits & STORAGE_SEMANTICS.Image ? Barrier.imageMemory : 0)
  );
}

/** Only compute shaders have workgroup memory. A barrier that neither waits nor orders is left out. */
function barrier(b: Builder, bits: number): Inst {
  const kept = b.module.stage === 'compute' ? bits : bits & ~Barrier.workgroupMemory;
  return kept ? b.opWith(Op.barrier, kept, []) : b.module.undef(VOID);
}

const barrierOf =
  (bits: number): Recipe =>
  (b) =>
    barrier(b, bits);

const controlBarrier: Recipe = (b, [execution, , storage]) => {
  const scope = execution.value;
  const wait =
    scope === SCOPES.Invocation ? 0 : scope === SCOPES.Subgroup ? Barrier.waitSubgroup : Barrier.waitWorkgroup;
  return barrier(b, wait | memoryOf(storage));
};

export interface Atomic {
  readonly suffix: string;
  readonly op: Op;
  /** How many values follow the address. */
  readonly operands: number;
  readonly floats: boolean;
}

export const ATOMICS: readonly Atomic[] = (
  [
    ['Add', Op.atomicAdd, 1, true],
    ['Min', Op.atomicMin, 1, true],
    ['Max', Op.atomicMax, 1, true],
    ['And', Op.atomicAnd, 1, false],
    ['Or', Op.atomicOr, 1, false],
    ['Xor', Op.atomicXor, 1, false],
    ['Exchange', Op.atomicExchange, 1, true],
    ['CompSwap', Op.atomicCompareExchange, 2, false],
    ['Load', Op.atomicLoad, 0, true],
    ['Store', Op.atomicStore, 1, true],
  ] as const
).map(([suffix, op, operands, floats]) => ({ suffix, op, operands, floats }));

/** How many constants give an atomic's scope and semantics, in each of its forms. */
export function scopeOperandCounts({ op }: Atomic): number[] {
  if (op === Op.atomicLoad || op === Op.atomicStore) return [3];
  return [0, op === Op.atomicCompareExchange ? 5 : 3];
}

/** The IR's atomics are relaxed, so a release becomes a fence before, and an acquire a fence after. */
export function atomicRecipe({ op, operands }: Atomic): Recipe {
  return (b, args) => {
    const [, storage, semantics] = args.slice(1 + operands);
    const fence = (order: number): void => {
      const bits = semantics ? (semantics.value as number) : 0;
      if (bits & (order | SEMANTICS.AcquireRelease)) barrier(b, memoryOf(storage));
    };
    fence(SEMANTICS.Release);
    const result = b.op(op, ...args.slice(0, 1 + operands));
    fence(SEMANTICS.Acquire);
    return result;
  };
}

export function atomicAccess({ op }: Atomic): Traits {
  return { reads: op !== Op.atomicStore, writes: op !== Op.atomicLoad };
}

function inSharedMemory([memory]: readonly Expr[]): string | undefined {
  const space = rootVariable(memory)?.space;
  return space === 'storage' || space === 'workgroup'
    ? undefined
    : 'the first argument must be a buffer or shared variable';
}

function atomicFamilies(atomic: Atomic): Family[] {
  const recipes = { [`atomic${atomic.suffix}`]: atomicRecipe(atomic) };
  const traits = { ...atomicAccess(atomic), objection: inSharedMemory };
  return scopeOperandCounts(atomic).flatMap((scoped) => {
    const result = atomic.op === Op.atomicStore ? 'void' : 'S';
    const signature = `${result}(memory S${', S'.repeat(atomic.operands)}${', const int'.repeat(scoped)})`;
    const where = (gate: Gate): Gate => (scoped ? inStage(MEMORY_SCOPES, gate) : gate);
    return [
      family(signature, [U32, I32], where(`${gates.STORAGE_BLOCKS} ${gates.COMPUTE}`), recipes, traits),
      family(signature, [U64, I64], where('EXT_shader_atomic_int64'), recipes, traits),
      family(signature, atomic.floats ? [F32, F64, F16] : [], where('EXT_shader_atomic_float'), recipes, traits),
    ];
  });
}

function counterFunctions(): Family[] {
  const subtract: Recipe = (b, [counter, amount]) => b.op(Op.atomicAdd, counter, b.op(Op.neg, amount));
  const updates = (suffix: string, gate: Gate): Family[] => [
    ...ATOMICS.filter((atomic) => scopeOperandCounts(atomic).includes(0)).map((atomic) =>
      family(`S(memory atomic_uint${', S'.repeat(atomic.operands)})`, [U32], gate, {
        [`atomicCounter${atomic.suffix}${suffix}`]: direct(atomic.op),
      }),
    ),
    family('S(memory atomic_uint, S)', [U32], gate, { [`atomicCounterSubtract${suffix}`]: subtract }),
  ];
  return [
    family('uint(memory atomic_uint)', FLOAT, gates.ATOMIC_COUNTERS, {
      atomicCounter: direct(Op.atomicLoad),
      atomicCounterIncrement: (b, [counter]) => b.op(Op.atomicAdd, counter, b.uint(1)),
      atomicCounterDecrement: (b, [counter]) => b.op(Op.sub, b.op(Op.atomicAdd, counter, b.uint(-1)), b.uint(1)),
    }),
    ...updates('', '460'),
    ...updates('ARB', 'ARB_shader_atomic_counter_ops'),
  ];
}

function memoryFunctions(): Family[] {
  return [
    ...ATOMICS.flatMap(atomicFamilies),
    ...counterFunctions(),
    family('void()', FLOAT, 'compute tess_control', {
      barrier: barrierOf(Barrier.waitWorkgroup | Barrier.workgroupMemory),
    }),
    family('void()', FLOAT, `${gates.IMAGES} ${gates.COMPUTE}`, { memoryBarrier: barrierOf(ALL_MEMORY) }),
    family('void()', FLOAT, `${gates.COMPUTE} ${gates.STORAGE_BLOCKS}`, {
      memoryBarrierAtomicCounter: barrierOf(Barrier.bufferMemory),
      memoryBarrierBuffer: barrierOf(Barrier.bufferMemory),
      memoryBarrierImage: barrierOf(Barrier.imageMemory),
    }),
    family('void()', FLOAT, 'compute', {
      memoryBarrierShared: barrierOf(Barrier.workgroupMemory),
      groupMemoryBarrier: barrierOf(ALL_MEMORY),
    }),
    family('void(const int, const int, const int, const int)', FLOAT, MEMORY_SCOPES, { controlBarrier }),
    family('void(const int, const int, const int)', FLOAT, MEMORY_SCOPES, {
      memoryBarrier: (b, [, storage]) => barrier(b, memoryOf(storage)),
    }),
  ];
}

// Subgroups

function isClusterSize([, size]: readonly Expr[]): string | undefined {
  const count = size.kind === Kind.constant ? (size.detail as number) : Number(size.isConstant);
  return count > 0 && (count & (count - 1)) === 0 ? undefined : 'the size of a cluster must be a constant power of two';
}

function subgroupFunctions(): Family[] {
  const part = (name: string): Gate => `KHR_shader_subgroup_${name}`;
  const numbers = [...FLOATS, ...INTEGERS];
  const any = [...numbers, BOOL];
  const ballot = (signature: string, variable: string, recipes: Record<string, Recipe>): Family =>
    family(signature, FLOAT, part('ballot'), recipes, { implicit: [variable] });
  const all = withImmediate(Op.subgroupReduce, Op.and);
  const some = withImmediate(Op.subgroupReduce, Op.or);
  const allEqual = direct(Op.subgroupAllEqual);
  const reductions = ['Add', 'Mul', 'Min', 'Max', 'And', 'Or', 'Xor'].flatMap((name, i) => {
    const combine = Op[name.toLowerCase() as keyof typeof Op];
    const scalars = i < 4 ? numbers : [...INTEGERS, BOOL];
    const clustered = { [`subgroupClustered${name}`]: withImmediate(Op.subgroupClusteredReduce, combine) };
    return [
      family('T(T)', scalars, part('arithmetic'), {
        [`subgroup${name}`]: withImmediate(Op.subgroupReduce, combine),
        [`subgroupInclusive${name}`]: withImmediate(Op.subgroupInclusiveScan, combine),
        [`subgroupExclusive${name}`]: withImmediate(Op.subgroupExclusiveScan, combine),
      }),
      family('T(T, uint)', scalars, part('clustered'), clustered, { objection: isClusterSize }),
    ];
  });
  return [
    family('void()', FLOAT, part('basic'), {
      subgroupBarrier: barrierOf(Barrier.waitSubgroup | ALL_MEMORY),
      subgroupMemoryBarrier: barrierOf(ALL_MEMORY),
      subgroupMemoryBarrierBuffer: barrierOf(Barrier.bufferMemory),
      subgroupMemoryBarrierShared: barrierOf(Barrier.workgroupMemory),
      subgroupMemoryBarrierImage: barrierOf(Barrier.imageMemory),
    }),
    family('bool()', FLOAT, part('basic'), operations('subgroupElect')),
    family('bool(bool)', FLOAT, part('vote'), { subgroupAll: all, subgroupAny: some }),
    family('bool(T)', any, part('vote'), { subgroupAllEqual: allEqual }),
    family('bool(bool)', FLOAT, '460', { allInvocations: all, anyInvocation: some, allInvocationsEqual: allEqual }),
    family('bool(bool)', FLOAT, 'ARB_shader_group_vote', {
      allInvocationsARB: all,
      anyInvocationARB: some,
      allInvocationsEqualARB: allEqual,
    }),
    family('T(T, uint)', any, part('ballot'), operations('subgroupBroadcast')),
    family('T(T)', any, part('ballot'), operations('subgroupBroadcastFirst')),
    family('uvec4(bool)', FLOAT, part('ballot'), operations('subgroupBallot')),
    family('bool(uvec4, uint)', FLOAT, part('ballot'), { subgroupBallotBitExtract: ballotBit }),
    ballot('bool(uvec4)', 'gl_SubgroupInvocationID', { subgroupInverseBallot: ballotBit }),
    ballot('uint(uvec4)', 'gl_SubgroupInvocationID', {
      subgroupBallotInclusiveBitCount: countBits(ballotUpTo),
      subgroupBallotExclusiveBitCount: countBits(ballotBelow),
    }),
    ballot('uint(uvec4)', 'gl_SubgroupSize', {
      subgroupBallotBitCount: countBits(ballotBelow),
      subgroupBallotFindLSB: lowestBit,
      subgroupBallotFindMSB: highestBit,
    }),
    family('T(T, uint)', any, part('shuffle'), operations('subgroupShuffle subgroupShuffleXor')),
    family('T(T, uint)', any, part('shuffle_relative'), operations('subgroupShuffleUp subgroupShuffleDown')),
    family('T(T, uint)', any, part('quad'), { subgroupQuadBroadcast: direct(Op.quadBroadcast) }),
    family('T(T)', any, part('quad'), {
      subgroupQuadSwapHorizontal: withImmediate(Op.quadSwap, 1),
      subgroupQuadSwapVertical: withImmediate(Op.quadSwap, 2),
      subgroupQuadSwapDiagonal: withImmediate(Op.quadSwap, 3),
    }),
    ...reductions,
  ];
}

export const STAGE_FUNCTIONS: Group = {
  claims: /^(dFd|fwidth|interpolateAt|Emit|End|ftransform|helperInvocation)/,
  families: stageFunctions,
};
export const MEMORY_FUNCTIONS: Group = { claims: /^atomic|[bB]arrier/, families: memoryFunctions };
export const SUBGROUP_FUNCTIONS: Group = { claims: /^(subgroup|(all|any)Invocation)/, families: subgroupFunctions };
