/**
 * The features of Vulkan that have no lowering, and what in a module needs each. They are checked as soon as a module is
 * read, so the passes of a target that lacks one never see it.
 */

import { isSharedBlock } from '../analysis/alias.js';
import { isPerPrimitive } from '../interface/slots.js';
import { type Builtin, type Modes, RAY_STAGES, type Stage } from '../ir/interface.js';
import type { Inst, Variable } from '../ir/nodes.js';
import { SPARSE } from '../ir/opcodes/images.js';
import type { IntrinsicTable } from '../ir/opcodes/intrinsics.js';
import { isImageOperation } from '../ir/opcodes/table.js';
import { CLOCK_INTRINSICS } from '../ir/opcodes/vulkan/clock.js';
import { DOT_INTRINSICS } from '../ir/opcodes/vulkan/integer-dot.js';
import { INTERLOCK_INTRINSICS } from '../ir/opcodes/vulkan/interlock.js';
import { SPARSE_INTRINSICS } from '../ir/opcodes/vulkan/sparse.js';
import { QUAD_INTRINSICS, ROTATE_INTRINSICS } from '../ir/opcodes/vulkan/subgroups.js';
import { holdsCooperativeMatrix } from '../ir/type-queries.js';
import { RAY_QUERY, type Type } from '../ir/types.js';
import type { Capability } from './capabilities.js';

/** A module needs the feature if it has any of these. */
export interface Uses {
  readonly stages?: readonly Stage[];
  readonly modes?: readonly (keyof Modes)[];
  readonly intrinsics?: IntrinsicTable<unknown>;
  readonly builtins?: readonly Builtin[];
  readonly variable?: (variable: Variable) => boolean;
  /** Tests the type of each value and variable, and all the parts of that type. */
  readonly type?: (type: Type) => boolean;
  readonly instruction?: (inst: Inst) => boolean;
}

export const VULKAN_FEATURES: Readonly<Partial<Record<Capability, Uses>>> = {
  bufferReferences: { type: ({ kind }) => kind === 'address' },
  meshShading: { stages: ['task', 'mesh'], variable: ({ type, decorations }) => isPerPrimitive(type, decorations) },
  rayTracing: { stages: RAY_STAGES },
  rayQuery: { type: (type) => type === RAY_QUERY },
  cooperativeMatrices: {
    type: holdsCooperativeMatrix,
    instruction: ({ args }) => args.some(({ type }) => holdsCooperativeMatrix(type)),
  },
  shaderClock: { intrinsics: CLOCK_INTRINSICS },
  // The driver expands these for a target that lacks them, before it checks the rest.
  integerDotProducts: { intrinsics: DOT_INTRINSICS },
  sparseImages: {
    intrinsics: SPARSE_INTRINSICS,
    instruction: ({ op, imm }) => (imm & SPARSE) !== 0 && isImageOperation(op),
  },
  barycentrics: {
    builtins: ['barycentrics', 'linearBarycentrics'],
    variable: ({ decorations }) => decorations.interpolation === 'pervertex',
  },
  shadingRate: { builtins: ['shadingRate', 'primitiveShadingRate'] },
  fragmentDensity: { builtins: ['fragSize', 'fragInvocationCount'] },
  interlock: { intrinsics: INTERLOCK_INTRINSICS, modes: ['interlock'] },
  stencilExport: { builtins: ['fragStencilRef'] },
  postDepthCoverage: { modes: ['postDepthCoverage'] },
  computeDerivatives: { modes: ['derivativeGroup'] },
  workgroupLayouts: { variable: ({ pointer }) => isSharedBlock(pointer) },
  quadControl: { intrinsics: QUAD_INTRINSICS, modes: ['fullQuads', 'quadDerivatives'] },
  subgroupRotate: { intrinsics: ROTATE_INTRINSICS },
  deviceGroups: { builtins: ['deviceIndex'] },
};

export const VULKAN_FEATURE_NAMES = Object.keys(VULKAN_FEATURES) as Capability[];
