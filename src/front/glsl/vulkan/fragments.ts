/** The extensions that give a fragment shader more inputs, outputs and modes. */

import type { Modes } from '../../../ir/interface.js';
import type { IntrinsicRow } from '../../../ir/opcodes/intrinsic-row.js';
import { INTERLOCK_INTRINSICS } from '../../../ir/opcodes/vulkan/interlock.js';
import { partCount } from '../../../ir/type-queries.js';
import { innermostElement } from '../../../ir/types.js';
import type { Recipe } from '../../shared/recipes.js';
import { FLOAT, family } from '../builtins/overload.js';
import type { Feature } from './feature.js';

const BARYCENTRIC = 'fragment&EXT_fragment_shader_barycentric';

export const BARYCENTRICS: Feature = {
  extensions: 'EXT_fragment_shader_barycentric',
  capability: 'barycentrics',
  qualifiers: [['pervertexEXT', BARYCENTRIC]],
  inputs: [
    ['vec3 BaryCoordEXT', BARYCENTRIC, 'barycentrics'],
    ['vec3 BaryCoordNoPerspEXT', BARYCENTRIC, 'linearBarycentrics'],
  ],
  checkStage(_, variables, diagnostics) {
    for (const { name, type, span, global } of variables) {
      const block = innermostElement(type);
      if (global?.decorations.interpolation === 'pervertex') {
        if (partCount(type) > 3) diagnostics.error(span, `'${name}' has more elements than a triangle has vertices`);
      } else if (block.kind === 'struct' && block.members.some(({ interpolation }) => interpolation === 'pervertex'))
        diagnostics.error(span, "'pervertexEXT' belongs on a whole block, and not on its members");
    }
  },
};

const RATE = 'EXT_fragment_shading_rate';

export const SHADING_RATE: Feature = {
  extensions: RATE,
  capability: 'shadingRate',
  inputs: [['int ShadingRateEXT', `fragment&${RATE}`, 'shadingRate']],
  outputs: [['int PrimitiveShadingRateEXT', `vertex&${RATE} geometry&${RATE}`, 'primitiveShadingRate']],
  constants: [
    ['int', RATE, { ShadingRateFlag2VerticalPixelsEXT: 1, ShadingRateFlag4VerticalPixelsEXT: 2 }],
    ['int', RATE, { ShadingRateFlag2HorizontalPixelsEXT: 4, ShadingRateFlag4HorizontalPixelsEXT: 8 }],
  ],
};

export const FRAGMENT_DENSITY: Feature = {
  extensions: 'EXT_fragment_invocation_density',
  capability: 'fragmentDensity',
  inputs: [
    ['ivec2 FragSizeEXT', 'fragment&EXT_fragment_invocation_density', 'fragSize'],
    ['int FragInvocationCountEXT', 'fragment&EXT_fragment_invocation_density', 'fragInvocationCount'],
  ],
};

export const STENCIL_EXPORT: Feature = {
  extensions: 'ARB_shader_stencil_export',
  capability: 'stencilExport',
  outputs: [['int FragStencilRefARB', 'fragment&ARB_shader_stencil_export', 'fragStencilRef']],
};

const COVERAGE = 'fragment&ARB_post_depth_coverage fragment&EXT_post_depth_coverage';

export const POST_DEPTH_COVERAGE: Feature = {
  extensions: 'ARB_post_depth_coverage EXT_post_depth_coverage',
  capability: 'postDepthCoverage',
  modes: [['post_depth_coverage', COVERAGE, 'in', { postDepthCoverage: true, earlyFragmentTests: true }]],
};

const LOCK = 'fragment&ARB_fragment_shader_interlock';
const LOCKED: readonly NonNullable<Modes['interlock']>[] = [
  'pixel_ordered',
  'pixel_unordered',
  'sample_ordered',
  'sample_unordered',
];

/** A shader that declares no mode has `pixel_interlock_ordered`. */
function boundary(row: IntrinsicRow): Recipe {
  return (b) => {
    b.module.modes.interlock ??= 'pixel_ordered';
    return b.intrinsic(row, []);
  };
}

export const INTERLOCK: Feature = {
  extensions: 'ARB_fragment_shader_interlock',
  capability: 'interlock',
  modes: LOCKED.map((interlock) => [interlock.replace('_', '_interlock_'), LOCK, 'in', { interlock }]),
  functions: () => [
    family('void()', FLOAT, LOCK, {
      beginInvocationInterlockARB: boundary(INTERLOCK_INTRINSICS.beginInterlock),
      endInvocationInterlockARB: boundary(INTERLOCK_INTRINSICS.endInterlock),
    }),
  ],
};
