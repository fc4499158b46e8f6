/** The two stages of a program, which WebGL links by name and more strictly than Vulkan does. */
import { expect, it } from 'vitest';
import { type CompileOptions, compile, compileProgram } from '../../src/index.js';
import { draw, QUAD } from '../link/lowered.js';
import { checkEachPass } from '../support/run-ir.js';

const VERTEX = '#version 450\nin vec4 position;';
const FRAGMENT = '#version 450\nlayout(location = 0) out vec4 color;';
const OPTIONS = { target: 'glsl-es', afterPass: checkEachPass } as const;

function link(vertex: string, fragment: string): { vertex: string; fragment: string } {
  const program = compileProgram({ vertex: VERTEX + vertex, fragment: FRAGMENT + fragment }, OPTIONS);
  return { vertex: program.vertex.code, fragment: program.fragment.code };
}

const colorOf = (vertex: string, fragment: string, uniforms = {}): number[] =>
  draw(link(vertex, fragment), { attributes: { position: QUAD }, uniforms })[0];

it('matches located varyings by location, whatever their names', () => {
  const vertex = `layout(location = 0) out float b; layout(location = 1) out float a;
    void main() { gl_Position = position; b = position.x + 3.0; a = 7.0; }`;
  expect(colorOf(vertex, 'layout(location = 0) in float a; void main() { color = vec4(a); }')).toEqual([3, 3, 3, 3]);
});

it('passes an array that only the fragment shader calls noperspective', () => {
  const vertex = 'out float t[2]; void main() { gl_Position = position; t = float[](position.x + 1.0, 2.0); }';
  const fragment = 'noperspective in float t[2]; void main() { color = vec4(t[0], t[1], 0, 0); }';
  expect(colorOf(vertex, fragment)).toEqual([1, 2, 0, 0]);
});

it('keeps apart push constants of one name at two offsets', () => {
  const block = (offset: number): string =>
    `layout(push_constant) uniform P { layout(offset = ${offset}) float x; } p;`;
  const vertex = `${block(0)} out float v; void main() { gl_Position = position; v = p.x; }`;
  const fragment = `${block(4)} in float v; void main() { color = vec4(v, p.x, 0, 0); }`;
  expect(colorOf(vertex, fragment, { p_x: 1, p_x_fragment: 2 })).toEqual([1, 2, 0, 0]);
});

it.each([
  ['members of one name', 'layout(binding = 1) uniform B { vec4 x; }; void main() { color = x; }'],
  ['a member named as a uniform', 'uniform vec4 x; void main() { color = x; }'],
  ['an instance name in one stage', 'layout(binding = 0) uniform A { vec4 x; } a; void main() { color = a.x; }'],
])('gives blocks instance names where there are %s', (_, fragment) => {
  const stages = link('layout(binding = 0) uniform A { vec4 x; }; void main() { gl_Position = x; }', fragment);
  expect(stages.vertex).toMatch(/uniform A \{[^}]*\} \w+;/);
  expect(stages.fragment).not.toContain('};');
});

it('keeps apart arrays of one name that are bound apart', () => {
  const declare = (binding: number): string =>
    `layout(binding = ${binding}) uniform sampler2D t[2]; layout(binding = ${binding + 2}) uniform B { vec2 uv; } b[2];`;
  const { fragment } = link(
    `${declare(0)} void main() { gl_Position = texture(t[1], b[1].uv); }`,
    `${declare(4)} void main() { color = texture(t[1], b[1].uv); }`,
  );
  expect(fragment).toContain('uniform B_fragment {');
  expect(fragment).toContain('texture(t_fragment[1], b[1].uv)');
});

const toGlsl = (text: string, options: CompileOptions = {}): ReturnType<typeof compile<'glsl-es'>> =>
  compile(text, { stage: 'fragment', ...options, ...OPTIONS });

it('reaches the members of a struct with samplers by the names that it declares', () => {
  const source = `${FRAGMENT} struct Inner { sampler2D map; float gain; };
    struct Material { sampler2D a__b, a_b; Inner inner[2]; }; uniform Material m;
    void main() { color = texture(m.a_b, vec2(0)) * m.inner[1].gain; }`;
  expect(toGlsl(source).code).toContain('texture(m.a_b_1, vec2(0.0)) * m.inner[1].gain');
  expect(toGlsl(source, { minify: true }).code).toContain('m.inner[1].gain');
});

it('gives a pair of a texture and a sampler a name that no uniform has', () => {
  const { reflection } = toGlsl(`${FRAGMENT} uniform texture2D a; uniform sampler s; uniform sampler2D a_s;
    void main() { color = texture(sampler2D(a, s), vec2(0)) + texture(a_s, vec2(1)); }`);
  expect(reflection.bindings.map(({ name }) => name)).toEqual(['a_s', 'a_s_0']);
});

it('counts instances from 0, and adds the base for those that count from it', () => {
  const main = (count: string): string =>
    toGlsl(`#version 460\nvoid main() { gl_Position = vec4(${count}, gl_BaseInstance, 0, 1); }`, { stage: 'vertex' })
      .code;
  expect(main('gl_InstanceID')).toContain('vec4(float(gl_InstanceID), ');
  expect(main('gl_InstanceIndex')).toContain('gl_InstanceID + tepui_BaseInstance');
});

it.each([
  [
    'vertex',
    'layout(location = N) in mat2 m; void main() { gl_Position = m[1].xyxy; }',
    14,
    '16 locations for attributes',
  ],
  ['fragment', 'layout(location = N) out vec4 c[2]; void main() { c[1] = vec4(1); }', 6, '8 locations for colours'],
] as const)('refuses the locations of a %s shader that no device has', (stage, text, last, message) => {
  const at = (N: number): unknown => toGlsl(`#version 450\n${text}`, { stage, defines: { N } });
  expect(() => at(last)).not.toThrow();
  expect(() => at(last + 1)).toThrow(message);
});

it.each([
  ['a block', 'out B { float c; };', 'in B { float c; };', 'B_c'],
  ['a location', 'layout(location = 0) out float c;', 'layout(location = 0) in float c;', 'v_location0'],
])('makes up one name for a varying with %s, though one stage has another use for it', (_, output, input, taken) => {
  const vertex = (more = '', code = ''): string =>
    `${output} ${more} void main() { gl_Position = position; c = position.x + 3.0; ${code} }`;
  const fragment = (more = '', factor = '1'): string => `${input} ${more} void main() { color = vec4(c * ${factor}); }`;
  const rival = vertex(`out float ${taken};`, `${taken} = 7.0;`);
  expect(colorOf(rival, fragment())).toEqual([3, 3, 3, 3]);
  expect(colorOf(vertex(), fragment(`uniform float ${taken};`, taken), { [taken]: 2 })).toEqual([6, 6, 6, 6]);
  expect(() => toGlsl(VERTEX + rival, { stage: 'vertex' })).toThrow(`as '${taken}', but that name is taken`);
});

it('keeps apart uniforms of two stages that would come to one name', () => {
  const vertex = 'uniform float a__b; out float v; void main() { gl_Position = position; v = a__b; }';
  const fragment = 'uniform float a_b; in float v; void main() { color = vec4(v, a_b, 0, 0); }';
  expect(colorOf(vertex, fragment, { a_b_1: 1, a_b: 2 })).toEqual([1, 2, 0, 0]);
});

it('names push constants and namesakes clear of the other uniforms', () => {
  const vertex = 'layout(binding = 0) uniform U { float x; }; void main() { gl_Position = position * x; }';
  const { fragment } = link(
    vertex,
    `layout(binding = 1) uniform U { float y; }; layout(binding = 2) uniform U_fragment { float z; };
    layout(push_constant) uniform P { float w; } p; uniform float p_w; void main() { color = vec4(y, z, p.w, p_w); }`,
  );
  expect(fragment).toContain('uniform U_fragment2 {');
  expect(fragment).toContain('vec4(y, z, p_push_w, p_w)');
});
