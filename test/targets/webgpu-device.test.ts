/** What a shader needs of a WebGPU device: limits, and the rules of compatibility mode. */
import { describe, expect, it } from 'vitest';
import { type CompileOptions, compile, compileProgram } from '../../src/index.js';

const glsl = (text: string): string => `#version 450\n${text}`;
const fragment = (declarations: string, color: string): string =>
  glsl(`${declarations} out vec4 c; void main() { c = vec4(${color}); }`);
const some = (count: number, text: (i: number) => string, separator = ''): string =>
  Array.from({ length: count }, (_, i) => text(i)).join(separator);

describe('the limits in reflection', () => {
  it.each<[string, CompileOptions, object]>([
    [fragment('layout(set = 4, binding = 0) uniform B { vec4 x; };', '1'), { stage: 'fragment' }, {}],
    [fragment('layout(set = 4, binding = 0) uniform B { vec4 x; };', 'x'), { stage: 'fragment' }, { maxBindGroups: 5 }],
    [fragment('uniform B { vec4 x[4097]; };', 'x[0]'), { stage: 'fragment' }, { maxUniformBufferBindingSize: 65552 }],
    [fragment('layout(location = 16) in vec4 v;', 'v'), { stage: 'fragment' }, { maxInterStageShaderVariables: 17 }],
    [
      fragment(
        'uniform sampler2D maps[17];',
        some(17, (i) => `texture(maps[${i}], vec2(0))`, '+'),
      ),
      { stage: 'fragment' },
      { maxSampledTexturesPerShaderStage: 17, maxSamplersPerShaderStage: 17 },
    ],
    [
      glsl('layout(location = 16) in vec4 p; void main() { gl_Position = p; }'),
      { stage: 'vertex' },
      { maxVertexAttributes: 17 },
    ],
    [
      glsl('buffer B { vec4 p; }; void main() { gl_Position = p; }'),
      { stage: 'vertex', compatibility: true },
      { maxStorageBuffersInVertexStage: 1 },
    ],
    [
      glsl(`layout(local_size_x = 32, local_size_y = 32) in; shared vec3 tile[1025]; buffer B { vec3 x; };
        void main() { tile[gl_LocalInvocationIndex] = x; barrier(); x = tile[int(x.x)]; }`),
      { stage: 'compute' },
      { maxComputeInvocationsPerWorkgroup: 1024, maxComputeWorkgroupStorageSize: 16400 },
    ],
  ])('are those beyond the defaults, in shader %#', (source, options, limits) => {
    expect(compile(source, options).reflection.limits).toEqual(limits);
  });

  it("are each entry point's own in WGSL", () => {
    const { entryPoints = [] } = compile(`var<workgroup> tile: array<atomic<u32>, 5000>;
      fn count() { atomicAdd(&tile[0], 1); }
      @compute @workgroup_size(1) fn a() { count(); }
      @compute @workgroup_size(1, 1, 65) fn b() {}`).reflection;
    expect(entryPoints.map(({ limits }) => limits)).toEqual([
      { maxComputeWorkgroupStorageSize: 20000 },
      { maxComputeWorkgroupSizeZ: 65 },
    ]);
  });
});

describe('compatibility mode', () => {
  it('gets flat varyings from either vertex, and no linear interpolation', () => {
    const declare = (space: string): string => `flat ${space} int id; noperspective ${space} float t;`;
    const vertex = glsl(`in vec4 p; ${declare('out')} void main() { gl_Position = p; id = gl_VertexID; t = p.x; }`);
    const program = compileProgram({ vertex, fragment: fragment(declare('in'), 'id + t') }, { compatibility: true });
    for (const { code } of [program.vertex, program.fragment])
      expect(code.match(/@interpolate\(.*?\)/g)).toEqual(['@interpolate(flat, either)']);
    expect(program.diagnostics).toMatchObject([{ message: expect.stringContaining('as the device chooses') }]);
  });

  it.each([
    [fragment('in float v;', 'dFdxFine(v)'), 'no fine derivatives'],
    [fragment('', 'gl_SampleID'), "no built-in 'gl_SampleID'"],
    [fragment('sample in float v;', 'v'), "'v' for each sample"],
    [fragment('uniform samplerCubeArray map;', 'texture(map, vec4(0))'), 'no arrays of cube maps'],
    [fragment('layout(rg32f) uniform image2D map;', 'imageLoad(map, ivec2(0))'), 'two channels of 32 bits'],
    ['@fragment fn f(@location(0) @interpolate(flat) v: vec4f) -> @location(0) vec4f { return v; }', 'flat, either'],
    [
      '@group(0) @binding(0) var d: texture_depth_2d; @fragment fn f() -> @location(0) f32 { return textureLoad(d, vec2(0), 0); }',
      'only by comparison',
    ],
  ])('refuses shader %#', (source, message) => {
    expect(() => compile(source, { stage: 'fragment' })).not.toThrow();
    expect(() => compile(source, { stage: 'fragment', compatibility: true })).toThrow(message);
  });
});
