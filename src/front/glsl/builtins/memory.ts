import type { Inst } from '../../../ir/nodes.js';
import { Barrier, Op } from '../../../ir/op.js';
import { F16, F32, F64, I32, I64, isSharedSpace, U32, U64 } from '../../../ir/types.js';
import { ALL_MEMORY, barrier, orderedAtomic, orderOf, waitOf } from '../../shared/memory-order.js';
import { direct, type Recipe } from '../../shared/recipes.js';
import * as gates from '../language/gates.js';
import { type Gate, inStage, MEMORY_SCOPES } from '../language/gates.js';
import { type Expr, rootVariable } from '../tree/tree.js';
import { controlBarrierError, scopedError } from './memory-semantics.js';
import { type Family, FLOAT, family, type Group, type Traits } from './overload.js';

export const barrierOf =
  (bits: number): Recipe =>
  (b) =>
    barrier(b, bits);

const controlBarrier: Recipe = (b, [execution, scope, ...semantics]) =>
  barrier(b, waitOf(execution.number) | orderOf(scope.number, joined(semantics)));

const memoryBarrier: Recipe = (b, [scope, ...semantics]) => barrier(b, orderOf(scope.number, joined(semantics)));

/** GLSL passes the kinds of memory and the order apart, which SPIR-V has in one mask. */
const joined = (masks: readonly Inst[]): number => masks.reduce((all, { number }) => all | number, 0);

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

export function atomicRecipe({ op, operands }: Atomic): Recipe {
  return (b, args) => {
    const [scope, ...semantics] = args.slice(1 + operands);
    const build = (sharing: number): Inst => b.opWith(op, sharing, args.slice(0, 1 + operands));
    return scope ? orderedAtomic(b, args[0], scope.number, joined(semantics), build) : build(0);
  };
}

/** The traits of the form that ends in `scoped` constants. `checkAddress` checks the arguments before those. */
export function atomicTraits({ op }: Atomic, scoped: number, checkAddress?: typeof inSharedMemory): Traits {
  return {
    reads: op !== Op.atomicStore,
    writes: op !== Op.atomicLoad,
    checkArguments: (args) => checkAddress?.(args) ?? scopedError(op, args.slice(args.length - scoped)),
  };
}

function inSharedMemory([memory]: readonly Expr[]): string | undefined {
  const space = rootVariable(memory)?.space;
  return space && isSharedSpace(space) ? undefined : 'the first argument must be a buffer or shared variable';
}

function atomicFamilies(atomic: Atomic): Family[] {
  const recipes = { [`atomic${atomic.suffix}`]: atomicRecipe(atomic) };
  return scopeOperandCounts(atomic).flatMap((scoped) => {
    const traits = atomicTraits(atomic, scoped, inSharedMemory);
    const result = atomic.op === Op.atomicStore ? 'void' : 'S';
    const signature = `${result}(memory S${', S'.repeat(atomic.operands)}${', const int'.repeat(scoped)})`;
    const where = (gate: Gate): Gate => (scoped ? inStage(MEMORY_SCOPES, gate) : gate);
    return [
      family(signature, [U32, I32], where(`${gates.STORAGE_BLOCKS} ${gates.COMPUTE}`), recipes, traits),
      family(signature, [U64, I64], scoped ? MEMORY_SCOPES : 'EXT_shader_atomic_int64', recipes, traits),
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
    family(
      'void(const int, const int, const int, const int)',
      FLOAT,
      MEMORY_SCOPES,
      { controlBarrier },
      { checkArguments: controlBarrierError },
    ),
    family(
      'void(const int, const int, const int)',
      FLOAT,
      MEMORY_SCOPES,
      { memoryBarrier },
      { checkArguments: (args) => scopedError(Op.barrier, args) },
    ),
  ];
}

export const MEMORY_FUNCTIONS: Group = { pattern: /^atomic|[bB]arrier/, families: memoryFunctions };
