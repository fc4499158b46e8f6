import { describe, expect, it } from 'vitest';
import { type LoadOptions, loadShader } from '../../src/cpu/index.js';
import { type CompileOptions, compile, compileProgram, type ProgramSources } from '../../src/index.js';
import { tepui } from '../cli/call.js';

/** Its triangle covers the picture, at z / w = 0.25. */
const vertex = (version: string, head = ''): string => `#version ${version}
  ${head}
  layout(location = 0) in vec2 p;
  void main() { gl_Position = vec4(p * 2.0, 0.5, 2.0); }`;

const fragment = (version: string, head = ''): string => `#version ${version}
  precision highp float;
  ${head}
  layout(location = 0) out vec4 color;
  void main() { color = gl_FragCoord.zzzz; }`;

/** What that is as a depth from 0 to 1. */
const DEPTH = { opengl: 0.625, vulkan: 0.25 };

async function depthOf(sources: ProgramSources, options: LoadOptions = {}): Promise<number> {
  const attributes = { p: { data: [-1, -1, 3, -1, -1, 3], size: 2 } };
  return (await loadShader(sources, options).render({ width: 1, height: 1, format: 'float', attributes })).data[0];
}

/** Draws the output for a target by the conventions of that target's API. */
function depthThrough(
  target: 'spirv' | 'glsl-es',
  sources: { vertex: string; fragment: string },
  options: CompileOptions = {},
): Promise<number> {
  const { vertex, fragment } = compileProgram(sources, { ...options, target, debug: 'names' });
  return depthOf({ vertex: vertex.code, fragment: fragment.code });
}

const PROGRAMS: [name: string, api: keyof typeof DEPTH, vertex: string, fragment: string][] = [
  ['WebGL 2', 'opengl', vertex('300 es'), fragment('300 es')],
  ['3.30', 'opengl', vertex('330'), fragment('330')],
  ['4.50 with no hint', 'vulkan', vertex('450'), fragment('450')],
  ['4.50 with a loose uniform', 'opengl', vertex('450', 'uniform float u;'), fragment('450')],
  ['4.50 with one in the other stage', 'opengl', vertex('450'), fragment('450', 'uniform float u;')],
  ['4.50 with a varying that has no location', 'opengl', vertex('450', 'out float v;'), fragment('450')],
  ['4.50 beside 3.30', 'opengl', vertex('450'), fragment('330')],
  ['ES 3.10 with a set', 'vulkan', vertex('310 es'), fragment('310 es', 'layout(set = 1) uniform U { vec4 u; };')],
];

describe('the depth range is that of the source', () => {
  describe.each(PROGRAMS)('%s', (_, api, vertex, fragment) => {
    it('on the CPU', async () => expect(await depthOf({ vertex, fragment })).toBe(DEPTH[api]));

    it.each(['spirv', 'glsl-es'] as const)('in %s', async (target) => {
      expect(await depthThrough(target, { vertex, fragment })).toBe(DEPTH[api]);
    });

    it('in WGSL', () => {
      expect(compileProgram({ vertex, fragment }).vertex.code).toContain(api === 'opengl' ? '1.25' : '0.5');
    });
  });

  it.each([
    ['330', 'zero-to-one', DEPTH.vulkan],
    ['450', 'minus-one-to-one', DEPTH.opengl],
  ] as const)('unless %s is given %s', async (version, depthRange, depth) => {
    const sources = { vertex: vertex(version), fragment: fragment(version) };
    expect(await depthOf(sources, { depthRange })).toBe(depth);
    expect(await depthThrough('spirv', sources, { depthRange })).toBe(depth);
    expect(await depthThrough('glsl-es', sources, { depthRange })).toBe(depth);
  });

  it('in SPIR-V that was made for OpenGL, and is not mapped twice', async () => {
    const { code } = compile(vertex('330'), { stage: 'vertex', target: 'spirv' });
    expect(compile(code).code).toContain('1.25');
    expect(compile(code, { dialect: 'opengl' }).code).toContain('1.625');
  });

  it("but a call written for glslc is Vulkan's", async () => {
    const files = { 'a.vert': vertex('330') };
    expect((await tepui('compile a.vert -o -', files)).stdout).toContain('1.25');
    const { stdout } = await tepui('--target-env=vulkan -fauto-map-locations --target wgsl a.vert -o -', files);
    expect(stdout).toContain('0.5');
    expect(stdout).not.toContain('1.25');
  });
});

describe('before a geometry shader', () => {
  const geometry = `#version 330
    layout(points) in; layout(points, max_vertices = 1) out;
    void main() { gl_Position = vec4(gl_in[0].gl_Position.z, 0.0, -0.5, 3.0); EmitVertex(); }`;
  const text = (code: Uint32Array): string => compile(code, { target: 'ir' }).code;

  it('only that one maps its position', () => {
    const linked = compileProgram({ vertex: vertex('330'), geometry }, { target: 'spirv' });
    expect(text(linked.vertex.code)).not.toContain('1.25');
    expect(text(linked.geometry.code)).toContain('1.25');
    expect(text(linked.geometry.code)).not.toMatch(/\b(sub|fma)\b/);
  });

  it('that is compiled apart, it undoes what the vertex shader has mapped', () => {
    const alone = text(compile(geometry, { stage: 'geometry', target: 'spirv' }).code);
    expect(alone).toContain('1.25');
    expect(alone).toMatch(/\b(sub|fma)\b/);
  });
});

it('gives transform feedback the position as the source wrote it', () => {
  const source = vertex('440', 'layout(xfb_buffer = 0) out gl_PerVertex { layout(xfb_offset = 0) vec4 gl_Position; };');
  const ir = compile(compile(source, { stage: 'vertex', target: 'spirv' }).code, { target: 'ir' }).code;
  const [captured] = ir.split('\n').filter((line) => line.includes('"feedback"'));
  expect(captured).not.toContain('builtin');
  expect(ir).toContain('1.25');
  expect(ir).toMatch(/0\.5\b/);
});

describe('the macro VULKAN', () => {
  const shader = (head: string, body = ''): string => `#version 450
    #ifdef VULKAN
    #define API 111.0
    #else
    #define API 222.0
    #endif
    ${head}
    void main() { gl_Position = vec4(API); ${body} }`;
  const isVulkan = (source: string): boolean => compile(source, { stage: 'vertex' }).code.includes('111');

  it.each([
    ['uniform float u;', ''],
    ['layout(binding = 0) uniform atomic_uint n;', ''],
    ['layout(binding = 0) uniform sampler2DRect t;', ''],
    ['layout(shared, binding = 0) uniform U { float u; };', ''],
    ['in vec4 p;', ''],
    ['', 'gl_VertexID;'],
    ['', 'gl_DepthRange.near;'],
    ['#ifdef VULKAN\n#error not for Vulkan\n#endif\nuniform float u;', ''],
  ])('is not defined with %s%s', (head, body) => {
    expect(isVulkan(shader(head, body))).toBe(false);
  });

  it.each([
    ['', ''],
    ['in vec4 p;', 'gl_VertexIndex;'],
    ['#ifdef VULKAN\nlayout(push_constant) uniform P { float u; };\n#else\nuniform float u;\n#endif', ''],
  ])('is defined with %s%s', (head, body) => {
    expect(isVulkan(shader(head, body))).toBe(true);
  });

  it('is the same in preprocessed text', async () => {
    expect((await tepui('compile -E a.vert', { 'a.vert': shader('uniform float u;') })).stdout).toContain('222');
  });

  it('reports each diagnostic once, though the shader is read twice', () => {
    const { diagnostics } = compile(shader('#extension GL_made_up : enable\nuniform float u;'), { stage: 'vertex' });
    expect(diagnostics.map(({ line }) => line)).toEqual([7]);
  });
});
