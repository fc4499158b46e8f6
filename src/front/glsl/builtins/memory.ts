/** The built-in functions for memory that invocations share: atomics, atomic counters and barriers. */
import type { Builder } from '../../../ir/builder.js';
import type { Inst } from '../../../ir/nodes.js';
import { Barrier, Op } from '../../../ir/op.js';
import { F16, F32, F64, I32, I64, U32, U64, VOID } from '../../../ir/types.js';
import { direct, type Recipe } from '../../shared/recipes.js';
import * as gates from '../language/gates.js';
import { type Gate, inStage, MEMORY_SCOPES } from '../language/gates.js';
import { type Expr, rootVariable } from '../tree/tree.js';
import { type Family, FLOAT, family, type Group, type Traits } from './overload.js';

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

export const ALL_MEMORY = Barrier.workgroupMemory | Barrier.bufferMemory | Barrier.imageMemory;

function memoryOf(storage: Inst): Barrier {
  const bits = storage.number;
  return (
    (bits & STORAGE_SEMANTICS.Shared ? Barrier.workgroupMemory : 0) |
    (bits & STORAGE_SEMANTICS.Buffer ? Barrier.bufferMemory : 0) |
    (bits & STORAGE_SEMANTICS.Image ? Barrier.imageMemory : 0)
  );
}

/** Emits a barrier, unless it would neither wait nor order memory. Only compute shaders have workgroup memory. */
function barrier(b: Builder, bits: number): Inst {
  const kept = b.module.stage === 'compute' ? bits : bits & ~Barrier.workgroupMemory;
  return kept ? b.opWith(Op.barrier, kept, []) : b.module.undef(VOID);
}

export const barrierOf =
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
      const bits = semantics ? semantics.number : 0;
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
  const traits = { ...atomicAccess(atomic), checkArguments: inSharedMemory };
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

export const MEMORY_FUNCTIONS: Group = { pattern: /^atomic|[bB]arrier/, families: memoryFunctions };
