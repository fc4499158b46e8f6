import { describe, expect, it } from 'vitest';
import { loadShader } from '../../src/cpu/index.js';
import { type CompileOptions, compile, compileProgram, type Diagnostic } from '../../src/index.js';

const linesOf = ({ diagnostics }: { diagnostics: Diagnostic[] }): string[] =>
  diagnostics.map(({ file, line }) => `${file}:${line}`);

const fragment = (source: string, options: CompileOptions = {}): { diagnostics: Diagnostic[] } =>
  compile(source, { stage: 'fragment', fileName: 'f', ...options });

describe("a uniform's initializer", () => {
  const source = `#version 330
    uniform float lost = 2.0;
    uniform float unread = 2.0, zero = 0.0;
    out vec4 c; void main() { c = vec4(lost + zero); }`;

  it.each(['glsl-es', 'wgsl', 'spirv'] as const)('gets a warning in %s, if it is read and not zero', (target) => {
    const result = fragment(source, { target });
    expect(linesOf(result)).toEqual(['f:2']);
    expect(result.diagnostics[0].message).toContain("'lost' is zero until the application sets it");
  });

  it('gets none if the uniform is fixed to a value', () => {
    expect(linesOf(fragment(source, { uniforms: { lost: 1 } }))).toEqual([]);
  });
});

describe('a flat varying', () => {
  const program = (version: string, value: string, use = 'v'): { vertex: string; fragment: string } => ({
    vertex: `#version ${version}
      layout(location = 0) in vec4 p; layout(binding = 0) uniform U { int u; };
      layout(location = 0) flat out int v;
      void main() { gl_Position = p; v = ${value}; }`,
    fragment: `#version ${version}
      layout(location = 0) flat in int v;
      layout(location = 0) out vec4 c; void main() { c = vec4(${use}); }`,
  });

  it.each([
    ['420', 'wgsl', ['fragment:2']],
    ['420', 'spirv', ['fragment:2']],
    ['420', 'glsl-es', []],
    ['450', 'wgsl', []],
    ['450', 'glsl-es', ['fragment:2']],
  ] as const)('of %s in %s gets the warnings %j', (version, target, lines) => {
    expect(linesOf(compileProgram(program(version, 'int(p.x)'), { target }))).toEqual(lines);
  });

  it('gets none if all vertices give it one value, or nothing reads it', () => {
    expect(linesOf(compileProgram(program('420', 'gl_InstanceID + u')))).toEqual([]);
    expect(linesOf(compileProgram(program('420', 'int(p.x)', '1')))).toEqual([]);
    expect(linesOf(compileProgram(program('420', '0; if (p.x > 0.0) v = 1')))).toEqual(['fragment:2']);
  });

  it('gets one in each stage that is compiled alone', () => {
    const sources = program('420', 'gl_VertexID');
    expect(linesOf(compile(sources.vertex, { stage: 'vertex' }))).toEqual(['shader:3']);
    expect(linesOf(fragment(sources.fragment))).toEqual(['f:2']);
  });
});

describe('a comment that ends in a backslash', () => {
  const shader = (version: string, lines: string): string =>
    `#version ${version}\nprecision highp float; layout(location = 0) out vec4 c; void main() { c = vec4(1);\n${lines}\n}`;
  const SWALLOWING = '// roof /\\\nc.x = 0.0;';
  const red = async (source: string, dialect?: 'vulkan'): Promise<number> =>
    (await loadShader(source, { stage: 'fragment', dialect }).render({ width: 1, height: 1 })).data[0];

  it.each(['300 es', '330', '450'])('takes in the next line in %s, with a warning', async (version) => {
    const source = shader(version, SWALLOWING);
    expect(fragment(source).diagnostics).toMatchObject([{ line: 3, column: 10, hint: 'remove the backslash' }]);
    expect(fragment(source.replaceAll('\n', '\r\n')).diagnostics).toMatchObject([{ line: 3, column: 10 }]);
    expect(await red(source)).toBe(255);
  });

  it("does not in Vulkan's 3.30, as in glslang", async () => {
    expect(await red(shader('330', SWALLOWING), 'vulkan')).toBe(0);
    expect(await red(shader('330', '#define X 0.0 // \\\n#define Y X\nc.x = Y;'), 'vulkan')).toBe(0);
  });

  it('is blamed on the encoding after half a character of Shift-JIS', () => {
    const comment = new TextDecoder().decode(Uint8Array.of(0x95, 0x5c));
    expect(fragment(shader('300 es', `// ${comment}\nc.x = 0.0;`)).diagnostics).toMatchObject([
      { line: 3, hint: 'save the file as UTF-8' },
    ]);
  });

  it('gets no warning if no code is lost', () => {
    expect(linesOf(fragment(shader('330', '// /\\\n// \\/\\\n\n/* \\\n */ c.x = \\\n0.0;')))).toEqual([]);
  });
});

describe('an output that transform feedback is to capture', () => {
  const source = `#version 450
    layout(location = 0, xfb_offset = 0) out vec4 captured;
    layout(location = 1, xfb_buffer = 0) out vec4 other;
    void main() { gl_Position = captured = other = vec4(1); }`;

  it.each([
    ['wgsl', ['v:2']],
    ['glsl-es', ['v:2']],
    ['spirv', []],
  ] as const)('gets in %s the warnings %j', (target, lines) => {
    expect(linesOf(compile(source, { stage: 'vertex', fileName: 'v', target }))).toEqual(lines);
  });
});

describe('a target without fine derivatives', () => {
  const shader = (value: string): string =>
    `#version 450\nin float v; out vec4 c;\nvoid main() { c = vec4(${value}); }`;

  it.each(['dFdxFine', 'dFdyFine', 'fwidthFine'])('refuses %s at its line', (name) => {
    expect(() => fragment(shader(`${name}(v)`), { target: 'glsl-es' })).toThrow(
      /f:3:\d+: error: .*no fine derivatives/,
    );
  });

  it.each([{ target: 'glsl-es' }, { compatibility: true }] as const)('interpolates at an offset with %j', (options) => {
    expect(linesOf(fragment(shader('interpolateAtOffset(v, vec2(0.25)) + dFdxCoarse(v)'), options))).toEqual([]);
  });
});
