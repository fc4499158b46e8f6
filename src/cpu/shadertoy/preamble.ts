/**
 * The code that stands before Common and a pass. As on the site, `main` is part of it, so that no macro of the author's
 * can change it. Shaders rely on that when they rename their own `mainImage` to wrap it in another.
 */
import { UNIFORMS } from '../../front/glsl/shadertoy.js';
import type { Input } from './channels.js';
import type { PassName } from './project.js';

/** The uniform that turns a position on a cube's face, from -1 to 1, into a direction. */
export const FACE_UNIFORM = 'shadertoy_face';

/** For each face, the directions of s, of t and of its centre (OpenGL ES 3.0, table 3.21). */
export const FACE_AXES = [
  [0, 0, -1, 0, -1, 0, 1, 0, 0],
  [0, 0, 1, 0, -1, 0, -1, 0, 0],
  [1, 0, 0, 0, 0, 1, 0, 1, 0],
  [1, 0, 0, 0, 0, -1, 0, -1, 0],
  [1, 0, 0, 0, -1, 0, 0, 0, 1],
  [-1, 0, 0, 0, -1, 0, 0, 0, -1],
];

const BUFFER_MAIN = `
void mainImage(out vec4 color, in vec2 position);
void main() {
  vec4 color = vec4(0, 0, 0, 1);
  mainImage(color, gl_FragCoord.xy);
  shadertoy_out_color = color;
}`;

/** The site keeps the cube in 16-bit floats. */
const CUBE_MAIN = `
uniform mat3 ${FACE_UNIFORM};
void mainCubemap(out vec4 color, in vec2 position, in vec3 origin, in vec3 direction);
void main() {
  vec4 color = vec4(0, 0, 0, 1);
  vec3 direction = ${FACE_UNIFORM} * vec3(2.0 * gl_FragCoord.xy / iResolution.xy - 1.0, 1);
  mainCubemap(color, gl_FragCoord.xy, vec3(0), normalize(direction));
  shadertoy_out_color = vec4(unpackHalf2x16(packHalf2x16(color.xy)), unpackHalf2x16(packHalf2x16(color.zw)));
}`;

/** The canvas is opaque. A failed `st_assert` paints the pixel red, green, blue or yellow, by its second argument. */
const IMAGE_MAIN = `
int shadertoy_failure = -1;
void st_assert(bool holds, int kind) {
  if (!holds) shadertoy_failure = max(shadertoy_failure, kind < 0 ? 3 : min(kind, 3));
}
void st_assert(bool holds) { st_assert(holds, 0); }
void mainImage(out vec4 color, in vec2 position);
void main() {
  vec4 color = vec4(0, 0, 0, 1);
  mainImage(color, gl_FragCoord.xy);
  int kind = shadertoy_failure;
  shadertoy_out_color = vec4(kind < 0 ? color.rgb : vec3(kind == 0 || kind == 3, kind == 1 || kind == 3, kind == 2), 1);
}`;

export function preambleOf(name: PassName, inputs: readonly Input[]): string {
  const types = { ...UNIFORMS, ...Object.fromEntries(inputs.map(({ type }, i) => [`iChannel${i}`, type])) };
  const structs = inputs.map(
    ({ type }, i) => `uniform struct { ${type} sampler; vec3 size; float time; int loaded; } iCh${i};`,
  );
  return [
    '#version 300 es',
    ...['float', 'int', 'sampler2D', 'samplerCube', 'sampler3D'].map((type) => `precision highp ${type};`),
    ...Object.entries(types).map(([uniform, type]) => `uniform ${type} ${uniform};`),
    'out vec4 shadertoy_out_color;',
    ...(name === 'image' ? [...structs, IMAGE_MAIN] : [name === 'cubeA' ? CUBE_MAIN : BUFFER_MAIN]),
  ].join('\n');
}
