/** The built-in variables of GLSL ES 3.00. */
import type { Builtin } from '../ir/interface.js';
import type { Module } from '../ir/module.js';

export const ES_BUILTINS: Partial<Record<Builtin, string>> = {
  position: 'gl_Position',
  pointSize: 'gl_PointSize',
  vertexIndex: 'gl_VertexID',
  instanceId: 'gl_InstanceID',
  fragCoord: 'gl_FragCoord',
  frontFacing: 'gl_FrontFacing',
  pointCoord: 'gl_PointCoord',
  fragDepth: 'gl_FragDepth',
  clipDistance: 'gl_ClipDistance',
  cullDistance: 'gl_CullDistance',
};

/** What the last two need, as a shader and an application call it. */
export const CLIP_EXTENSION = { glsl: 'GL_ANGLE_clip_cull_distance', webgl: 'WEBGL_clip_cull_distance' };

export function usesClipExtension({ variables }: Module): boolean {
  return variables.some(({ decorations: { builtin } }) => builtin === 'clipDistance' || builtin === 'cullDistance');
}
