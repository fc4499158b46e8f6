/** The extensions of WebGL 2 that a module needs. The printer requires them, and reflection lists them. */

import { interpolationsIn } from '../../../analysis/interpolations.js';
import type { Builtin } from '../../../ir/interface.js';
import type { Module } from '../../../ir/module.js';
import type { Variable } from '../../../ir/nodes.js';
import type { Context } from '../../target.js';
import { type Directive, directive } from '../../text/tree.js';
import { layoutQualifier } from './globals.js';

/** Maps the name that `getExtension` takes to the name that `#extension` takes. */
export const SHADER_NAMES = {
  EXT_conservative_depth: 'GL_EXT_conservative_depth',
  NV_shader_noperspective_interpolation: 'GL_NV_shader_noperspective_interpolation',
  OES_sample_variables: 'GL_OES_sample_variables',
  OES_shader_multisample_interpolation: 'GL_OES_shader_multisample_interpolation',
  OVR_multiview2: 'GL_OVR_multiview2',
  WEBGL_blend_func_extended: 'GL_EXT_blend_func_extended',
  WEBGL_clip_cull_distance: 'GL_ANGLE_clip_cull_distance',
  WEBGL_multi_draw: 'GL_ANGLE_multi_draw',
} as const;

type Extension = keyof typeof SHADER_NAMES;

const OF_BUILTINS: Partial<Record<Builtin, Extension>> = {
  clipDistance: 'WEBGL_clip_cull_distance',
  cullDistance: 'WEBGL_clip_cull_distance',
  drawIndex: 'WEBGL_multi_draw',
  viewIndex: 'OVR_multiview2',
  sampleId: 'OES_sample_variables',
  samplePosition: 'OES_sample_variables',
  sampleMask: 'OES_sample_variables',
  gl_MaxSamples: 'OES_sample_variables',
  gl_MaxClipDistances: 'WEBGL_clip_cull_distance',
  gl_MaxCullDistances: 'WEBGL_clip_cull_distance',
  gl_MaxCombinedClipAndCullDistances: 'WEBGL_clip_cull_distance',
  gl_MaxDualSourceDrawBuffersEXT: 'WEBGL_blend_func_extended',
};

/**
 * The layout of `gl_FragDepth`. It is only a hint, which is worth an extension only if the source had that too. WebGL
 * has no `depth_unchanged`.
 */
function depthLayout({ modes: { depth }, rules }: Module, { capabilities }: Context): string | undefined {
  const isKept = rules.acceptsExtensions && capabilities.conservativeDepth && (depth === 'greater' || depth === 'less');
  return isKept ? `depth_${depth}` : undefined;
}

function extensionsOf({ space, decorations }: Variable): (Extension | false | undefined)[] {
  const { builtin, sampling, interpolation, index, referenced } = decorations;
  if (builtin) return [OF_BUILTINS[builtin]];
  // The printer leaves out an input or a uniform that the source does not mention.
  if (space !== 'output' && !referenced) return [];
  return [
    decorations.predeclared === 'numSamples' && 'OES_sample_variables',
    sampling === 'sample' && 'OES_shader_multisample_interpolation',
    interpolation === 'noperspective' && 'NV_shader_noperspective_interpolation',
    index === 1 && 'WEBGL_blend_func_extended',
  ];
}

/** Returns the names for `getExtension`, sorted. */
export function requiredExtensions(module: Module, context: Context): Extension[] {
  const required = new Set<Extension>();
  for (const variable of module.variables)
    for (const extension of extensionsOf(variable)) if (extension) required.add(extension);
  if (module.modes.views) required.add('OVR_multiview2');
  if (depthLayout(module, context)) required.add('EXT_conservative_depth');
  if (interpolationsIn(module).length > 0) required.add('OES_shader_multisample_interpolation');
  return [...required].sort();
}

/** What the extensions let a shader declare of its stage as a whole. */
export function declareModes(module: Module, context: Context): Directive[] {
  const { views } = module.modes;
  const depth = depthLayout(module, context);
  return [
    ...(views ? [directive([layoutQualifier({ num_views: views }), 'in'])] : []),
    ...(depth ? [directive([layoutQualifier(depth), 'out', 'highp', 'float', 'gl_FragDepth'])] : []),
  ];
}
