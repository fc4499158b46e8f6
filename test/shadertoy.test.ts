import { expect, it } from 'vitest';
import { loadShader } from '../src/cpu/index.js';
import { type CompileError, type CompileOptions, check, compile } from '../src/index.js';

const toy = (body: string, head = '') => `${head}\nvoid mainImage(out vec4 color, in vec2 at) {\n  ${body}\n}`;
const GRADIENT = 'color = vec4(at / iResolution.xy, iTime, 0.0);';

/** The top left pixel of four. */
async function pixel(source: string, options: CompileOptions = {}): Promise<number[]> {
  const uniforms = { iResolution: [2, 2, 1], iTime: 0.5 };
  const shader = loadShader(source, { stage: 'fragment', ...options });
  return [...(await shader.render({ width: 2, height: 2, format: 'float', uniforms })).data.slice(0, 4)];
}

function firstError(source: string) {
  try {
    compile(source, { stage: 'fragment', fileName: 'toy.glsl' });
  } catch (error) {
    return (error as CompileError).diagnostics[0];
  }
}

it.each([
  ['as it is on the site', toy(GRADIENT)],
  ['with main in a comment, and behind #ifdef', toy(GRADIENT, '// void main() {}\n#ifdef APP\nvoid main() {}\n#endif')],
  ['with uniforms that the author declares', toy(GRADIENT, 'uniform float iTime;\nuniform U { vec3 iResolution; };')],
  ['with a member named as a uniform', toy(GRADIENT, 'struct S { float iTime; };')],
  ['with our own names taken', toy(GRADIENT, 'float outColor, outColor1;\n#define pixel 3')],
  ['with macros for the words of main', `${toy(GRADIENT)}\n#define rgb bgr\n#define vec4 int`],
  ["with the site's macro", toy(`#if HW_PERFORMANCE == 1\n${GRADIENT}\n#endif`)],
  ['as a macro', '#define mainImage(O, U) O = vec4(U / iResolution.xy, iTime, 0)'],
  ['in GLSL ES 1.00', toy(GRADIENT, '#version 100')],
  ['in GLSL 4.50', toy(GRADIENT, '#version 450')],
])('draws mainImage %s, opaque and with y up', async (_, source) => {
  expect(await pixel(source)).toEqual([0.25, 0.75, 0.5, 1]);
});

it('finds mainImage in an included file', async () => {
  expect(await pixel('#include "image.glsl"', { include: () => toy(GRADIENT) })).toEqual([0.25, 0.75, 0.5, 1]);
});

it('keeps an extension from the line that enables it', () => {
  const enable = '#extension GL_ARB_gpu_shader_fp64 : enable';
  expect(firstError(toy('', `#version 330\n${enable}\nconst double d = 1.0lf;`))).toBeUndefined();
  expect(firstError(toy('', `#version 330\nconst double d = 1.0lf;\n${enable}`))).toMatchObject({ line: 2 });
});

it('adds nothing to a shader that has main', () => {
  const source = `${toy('color = vec4(1.0);', 'precision highp float;')}\nvoid main() { gl_FragColor = vec4(iTime); }`;
  expect(firstError(source)).toMatchObject({ line: 5, message: expect.stringContaining('iTime') });
});

it.each(['wgsl', 'glsl-es', 'spirv'] as const)('gives %s the channels, a cube where the author says so', (target) => {
  const source = toy(
    'color = texture(iChannel0, at) + texture(iChannel2, iDate.xyz);',
    'uniform samplerCube iChannel2;',
  );
  const { bindings } = compile(source, { stage: 'fragment', target }).reflection;
  const textures = bindings.flatMap((one) => (one.kind === 'texture' && one.used ? [`${one.type} ${one.name}`] : []));
  expect(textures.sort()).toEqual(['sampler2D iChannel0', 'samplerCube iChannel2']);
});

it.each([
  ['a statement', toy('color = missing;'), { line: 3, column: 11, lineText: '  color = missing;' }],
  ['the first line', 'float x = 1; void mainImage(out vec4 c, vec2 p) {}', { line: 1, column: 11 }],
  ['the parameters', '\n\nvoid mainImage(out vec3 c, vec2 p) {}', { line: 3, column: 6 }],
  ['a directive', toy('', '#if HW_PERFORMANCE\n#error no\n#endif'), { line: 2, message: '#error no' }],
])("reports a fault in %s at the author's own line", (_, source, place) => {
  expect(firstError(source)).toMatchObject({ file: 'toy.glsl', ...place });
});

it.each([
  ["the last '}'", toy(GRADIENT).slice(0, -2), "3: expected '}', found the end of the file"],
  ["the '}' of an if", toy(`if (at.x > 1.0) { ${GRADIENT}`), "4: expected '}', found the end of the file"],
  ["the '}' of an earlier function", toy('', 'void f() {'), '2: a function cannot be declared inside another'],
  ["the last ';'", `${toy('')}\nfloat x`, "5: expected ';', found the end of the file"],
])('gives one error, and none from the added main, for lack of %s', (_, source, error) => {
  expect(check(source, { stage: 'fragment' }).map(({ line, message }) => `${line}: ${message}`)).toEqual([error]);
});
