/** The shaders around one that is judged. */
import type { StageVariable } from '../../src/reflect/reflection.js';

/** A fragment shader, in the language of `vertex`, whose colour depends on every lane of its `outputs`. */
export function fragmentShaderFor(vertex: string, outputs: readonly StageVariable[]): string {
  const isModern = /#version 3/.test(vertex);
  const declarations = new Map(
    outputs.map(({ name, type, interpolation = '' }) => [
      name.replace(/\[.*/, ''),
      `${interpolation} ${isModern ? 'in' : 'varying'} ${type} ${name.replace(/\[(\d+)/, (_, last) => `[${Number(last) + 1}`)};`,
    ]),
  );
  const lanes = outputs.flatMap(({ name, type }) =>
    /\d/.test(type) ? [...'xyzw'.slice(0, Number(type.at(-1)))].map((lane) => `${name}.${lane}`) : [name],
  );
  return [
    isModern ? '#version 300 es' : '',
    'precision highp float;',
    isModern ? 'out vec4 tepui_color;' : '#define tepui_color gl_FragColor',
    ...declarations.values(),
    'void main() {',
    '  tepui_color = vec4(gl_FragCoord.zw, 0.0, 0.0);',
    ...lanes.map((lane, i) => `  tepui_color[${i % 4}] += float(${lane});`),
    '}',
  ].join('\n');
}

const RENAMED = {
  texture2D: 'texture',
  textureCube: 'texture',
  texture2DProj: 'textureProj',
  texture2DLod: 'textureLod',
  texture2DLodEXT: 'textureLod',
  textureCubeLodEXT: 'textureLod',
  texture2DGradEXT: 'textureGrad',
  shadow2DEXT: 'texture',
  gl_FragDepthEXT: 'gl_FragDepth',
  attribute: 'in',
};

/** WebGL 2 lacks the extensions of GLSL ES 1.00, so a shader that uses any is drawn as 3.00, with words replaced. */
export function asVersion300(source: string, stage: 'vertex' | 'fragment', attachments: number): string {
  const words = new Map(Object.entries({ ...RENAMED, varying: stage === 'vertex' ? 'out' : 'in' }));
  const body = source
    .replace(/^\s*#\s*(version|extension).*/gm, '')
    .replace(/gl_FragColor/g, 'gl_FragData[0]')
    .replace(/\b(gl_FragData|GL_OES_standard_derivatives)\b/g, 'tepui_$1')
    .replace(/\w+/g, (word) => words.get(word) ?? word);
  const outputs =
    stage === 'fragment' ? `layout(location = 0) out mediump vec4 tepui_gl_FragData[${attachments}];` : '';
  const prelude = ['#define tepui_GL_OES_standard_derivatives 1', 'precision lowp sampler2DShadow;', outputs];
  return ['#version 300 es', ...prelude, body].join('\n');
}
