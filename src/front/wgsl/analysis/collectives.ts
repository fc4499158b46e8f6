/** What the built-in functions and values of WGSL mean for uniformity. */
import type { Expr } from '../tree/expressions.js';
import type { ShaderStage } from '../tree/program.js';
import type { Rule } from './walk.js';

/** A group of invocations that must agree. What differs within a subgroup also differs within its workgroup. */
export enum Scope {
  /** A workgroup in a compute shader, and a whole draw in the other stages. */
  workgroup,
  subgroup,
}

export const SCOPES = [Scope.workgroup, Scope.subgroup];

/** A built-in function that all the invocations of `scope` must call together. */
export interface Collective {
  readonly scope: Scope;
  /** The rule by which a diagnostic filter can name a failure. Without one, a failure is always an error. */
  readonly rule?: Rule;
  /** The argument that must be uniform too. */
  readonly argument?: { readonly index: number; readonly name: string };
  /** The smallest scope within which the result may differ, even if the arguments are uniform. */
  readonly varies?: Scope;
  /** A way out of a failure. */
  readonly advice: string;
}

const MOVE = 'move the call out of the branch or loop';

const BARRIER: Collective = {
  scope: Scope.workgroup,
  advice: `${MOVE}, or read the condition with workgroupUniformLoad`,
};

const DERIVATIVE: Collective = {
  scope: Scope.workgroup,
  rule: 'derivative_uniformity',
  varies: Scope.subgroup,
  advice: MOVE,
};

const SUBGROUP: Collective = {
  scope: Scope.subgroup,
  rule: 'subgroup_uniformity',
  varies: Scope.subgroup,
  advice: MOVE,
};

const ROWS: [names: string, facts: Collective][] = [
  ['workgroupBarrier storageBarrier textureBarrier', BARRIER],
  ['workgroupUniformLoad', { ...BARRIER, argument: { index: 0, name: 'pointer' }, advice: MOVE }],
  ['dpdx dpdxCoarse dpdxFine dpdy dpdyCoarse dpdyFine fwidth fwidthCoarse fwidthFine', DERIVATIVE],
  ['textureSample textureSampleBias', { ...DERIVATIVE, advice: `${MOVE}, or use textureSampleLevel` }],
  ['textureSampleCompare', { ...DERIVATIVE, advice: `${MOVE}, or use textureSampleCompareLevel` }],
  [
    `subgroupAdd subgroupAll subgroupAnd subgroupAny subgroupBallot subgroupBroadcast subgroupBroadcastFirst subgroupMax
     subgroupMin subgroupMul subgroupOr subgroupXor`,
    { ...SUBGROUP, varies: Scope.workgroup },
  ],
  [
    `subgroupElect subgroupExclusiveAdd subgroupExclusiveMul subgroupInclusiveAdd subgroupInclusiveMul subgroupShuffle
     quadBroadcast quadSwapDiagonal quadSwapX quadSwapY`,
    SUBGROUP,
  ],
  ['subgroupShuffleUp subgroupShuffleDown', { ...SUBGROUP, argument: { index: 1, name: 'delta' } }],
  ['subgroupShuffleXor', { ...SUBGROUP, argument: { index: 1, name: 'mask' } }],
];

let collectives: Map<string, Collective> | undefined;

export function collectiveNamed(name: string): Collective | undefined {
  collectives ??= new Map(ROWS.flatMap(([names, facts]) => names.split(/\s+/).map((one) => [one, facts] as const)));
  return collectives.get(name);
}

/** The smallest scope within which a built-in function's result may differ, even if its arguments are uniform. */
export function resultVaries(name: string, args: readonly Expr[]): Scope | undefined {
  const type = args[0]?.type;
  const readsSharedMemory =
    (type?.kind === 'pointer' && name.startsWith('atomic')) ||
    (type?.kind === 'texture' && type.access === 'read_write' && name === 'textureLoad');
  return readsSharedMemory ? Scope.subgroup : collectiveNamed(name)?.varies;
}

const UNIFORM_IN_COMPUTE = ['workgroup_id', 'workgroup_index', 'num_workgroups', 'num_subgroups', 'subgroup_size'];

/** The smallest scope within which an entry point's input may differ. `builtin` is undefined for a user's input. */
export function inputVaries(builtin: string | undefined, stage: ShaderStage): Scope | undefined {
  if (stage === 'compute' && UNIFORM_IN_COMPUTE.includes(builtin ?? '')) return undefined;
  return builtin === 'subgroup_id' ? Scope.workgroup : Scope.subgroup;
}
