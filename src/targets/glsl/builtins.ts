/** The built-in variables of GLSL ES 3.00 and of WebGL 2's extensions. */
import { type Builtin, DEVICE_LIMITS } from '../../ir/interface.js';
import type { Variable } from '../../ir/nodes.js';

export const ES_BUILTINS: Partial<Record<Builtin, string>> = {
  ...Object.fromEntries(DEVICE_LIMITS.map((name) => [name, name])),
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
  drawIndex: 'gl_DrawID',
  viewIndex: 'gl_ViewID_OVR',
  sampleId: 'gl_SampleID',
  samplePosition: 'gl_SamplePosition',
  sampleMask: 'gl_SampleMask',
};

/** Whether the variable is one of the uniforms that WebGL itself supplies. */
export function isSuppliedUniform({ decorations: { predeclared } }: Variable): boolean {
  return predeclared === 'depthRange' || predeclared === 'numSamples';
}
