import { build } from 'esbuild';
import { describe, expect, it } from 'vitest';
import { loadShader } from '../../../src/cpu/index.js';
import { compileShader } from '../../../src/driver/compile.js';
import { readGlsl } from '../../../src/driver/sources.js';
import { codeTargetFor } from '../../../src/driver/targets.js';
import {
  type Capabilities,
  type CompileOptions,
  check,
  compile,
  compileProgram,
  profiles,
  type Stage,
  spirvExtensions,
} from '../../../src/index.js';
import { Decoded } from '../../targets/spirv/decode.js';
import { computeShader } from '../spirv/assemble.js';

const shader = (extensions: string, declarations: string, body: string): string =>
  `#version 450
${extensions
  .split(' ')
  .map((name) => `#extension GL_${name} : require`)
  .join('\n')}
${declarations}
void main() {
${body}
}`;

/** Compiles to SPIR-V, and checks that reading that back gives the same instructions. */
function toSpirv(source: string, options: CompileOptions = {}): Decoded {
  const settings = { stage: 'fragment', vulkan: '1.3', ...options, target: 'spirv' } as const;
  const output = new Decoded(compile(source, settings).code);
  const again = new Decoded(compile(output.words, settings).code);
  expect([again.code, again.capabilities, again.modes]).toEqual([output.code, output.capabilities, output.modes]);
  return output;
}

describe('the shader clock', () => {
  const TIMED = shader(
    'ARB_shader_clock EXT_shader_realtime_clock',
    'layout(binding = 0) buffer B { uvec2 time; uint data; };',
    'uvec2 start = clock2x32ARB();\ndata++;\ntime = clock2x32ARB() - start + clockRealtime2x32EXT();',
  );

  it('keeps each reading on its side of the work', () => {
    const { code, capabilities, extensions } = toSpirv(TIMED);
    expect(code.filter((name) => /Clock|Load|Store/.test(name)).join(' ')).toBe(
      'ReadClockKHR Load Store ReadClockKHR ReadClockKHR Store',
    );
    expect(capabilities).toContain('ShaderClockKHR');
    expect(extensions).toContain('SPV_KHR_shader_clock');
  });

  it('is read as two words where 64-bit integers are lowered', () => {
    const buffer = 'layout(binding = 0) buffer B { uint data; };';
    const source = shader('ARB_shader_clock ARB_gpu_shader_int64', buffer, 'data = uint(clockARB() >> 8);');
    const { code, capabilities } = toSpirv(source, { lower: ['int64'] });
    expect(code).toContain('ReadClockKHR');
    expect(capabilities).not.toContain('Int64');
  });

  it('goes through the text of the IR', () => {
    const { code } = compile(TIMED, { stage: 'fragment', target: 'ir' });
    expect(toSpirv(code, { language: 'ir' }).code).toEqual(toSpirv(TIMED).code);
  });

  it('is an error at its line on a target that lacks it', () => {
    const message = /:6:.* lacks the capability 'shaderClock'/;
    expect(() => compile(TIMED, { stage: 'fragment' })).toThrow(message);
    expect(() => toSpirv(TIMED, { capabilities: { shaderClock: false } })).toThrow(message);
    expect(() => compile(toSpirv(TIMED).words)).toThrow("lacks the capability 'shaderClock'");
  });

  it('is refused by name where the tables are left out', () => {
    expect(() => compileShader(TIMED, { stage: 'fragment' }, readGlsl, codeTargetFor({}))).toThrow(
      /:6:.* needs shader clocks, which tepui does not support on WebGPU/,
    );
  });

  it('names its extension if that is not enabled', () => {
    expect(() => toSpirv('#version 450\nvoid main() { clock2x32ARB(); }')).toThrow(
      'needs the extension GL_ARB_shader_clock',
    );
  });

  it('has a macro and a SPIR-V extension only where the target has it', () => {
    const source = '#version 450\n#ifdef GL_ARB_shader_clock\n#error defined\n#endif\nvoid main() {}';
    expect(() => toSpirv(source)).toThrow('#error defined');
    expect(() => compile(source, { stage: 'fragment' })).not.toThrow();
    expect(spirvExtensions(profiles.spirv)).toContain('SPV_KHR_shader_clock');
    expect(spirvExtensions(profiles.wgsl)).not.toContain('SPV_KHR_shader_clock');
  });
});

const OUT = 'layout(location = 0) out vec4 color;';
const BUFFER = 'layout(binding = 0) buffer B { uint data; };';
const TEXTURE = 'layout(binding = 1) uniform sampler2D t;';

/** Each row has a capability, a stage, a shader, the SPIR-V capability that it takes, and the line of its error. */
const FEATURES: [keyof Capabilities, Stage, string, string, number][] = [
  [
    'sparseImages',
    'fragment',
    shader('ARB_sparse_texture2', OUT + TEXTURE, 'sparseTextureARB(t, vec2(0), color);'),
    'SparseResidency',
    5,
  ],
  [
    'barycentrics',
    'fragment',
    shader(
      'EXT_fragment_shader_barycentric',
      `${OUT} layout(location = 0) pervertexEXT in int v[];`,
      'color = vec4(v[2]);',
    ),
    'FragmentBarycentricKHR',
    5,
  ],
  [
    'shadingRate',
    'vertex',
    shader('EXT_fragment_shading_rate', '', 'gl_PrimitiveShadingRateEXT = gl_ShadingRateFlag4VerticalPixelsEXT;'),
    'FragmentShadingRateKHR',
    5,
  ],
  [
    'fragmentDensity',
    'fragment',
    shader('EXT_fragment_invocation_density', OUT, 'color.xy = gl_FragSizeEXT;'),
    'FragmentDensityEXT',
    5,
  ],
  [
    'interlock',
    'fragment',
    shader('ARB_fragment_shader_interlock', '', 'beginInvocationInterlockARB();\nendInvocationInterlockARB();'),
    'FragmentShaderPixelInterlockEXT',
    5,
  ],
  [
    'stencilExport',
    'fragment',
    shader('ARB_shader_stencil_export', '', 'gl_FragStencilRefARB = 1;'),
    'StencilExportEXT',
    5,
  ],
  [
    'postDepthCoverage',
    'fragment',
    shader('ARB_post_depth_coverage', 'layout(post_depth_coverage) in;', ''),
    'SampleMaskPostDepthCoverage',
    4,
  ],
  [
    'computeDerivatives',
    'compute',
    shader('KHR_compute_shader_derivatives', 'layout(local_size_x = 4, derivative_group_linearKHR) in;', ''),
    'ComputeDerivativeGroupLinearKHR',
    4,
  ],
  [
    'workgroupLayouts',
    'compute',
    shader('EXT_shared_memory_block', 'shared S { uint s; };', 's = 1;'),
    'WorkgroupMemoryExplicitLayoutKHR',
    5,
  ],
  [
    'quadControl',
    'fragment',
    shader('EXT_shader_quad_control', OUT, 'color.r = float(subgroupQuadAny(gl_FrontFacing));'),
    'QuadControlKHR',
    5,
  ],
  [
    'subgroupRotate',
    'compute',
    shader('KHR_shader_subgroup_rotate', BUFFER, 'data = subgroupRotate(data, 1);'),
    'GroupNonUniformRotateKHR',
    5,
  ],
  ['deviceGroups', 'compute', shader('EXT_device_group', BUFFER, 'data = gl_DeviceIndex;'), 'DeviceGroup', 5],
];

describe.each(FEATURES)('the capability %s', (capability, stage, source, inSpirv, line) => {
  it('is declared in SPIR-V, also by way of the IR', () => {
    expect(toSpirv(source, { stage }).capabilities).toContain(inSpirv);
    const { code } = compile(source, { stage, target: 'ir' });
    expect(toSpirv(code, { stage, language: 'ir' }).capabilities).toContain(inSpirv);
  });

  it('is an error at its line on a target that lacks it', () => {
    expect(() => compile(source, { stage })).toThrow(new RegExp(`:${line}:.* lacks the capability '${capability}'`));
  });
});

const accesses = ({ code }: Decoded): string =>
  code.filter((name) => /Load|Store|Interlock|Image/.test(name)).join(' ');

describe('the optimizer', () => {
  it('moves no access across the ends of a critical section', () => {
    const body = 'data++;\nbeginInvocationInterlockARB();\ndata++;\nendInvocationInterlockARB();\ndata++;';
    expect(accesses(toSpirv(shader('ARB_fragment_shader_interlock', BUFFER, body)))).toBe(
      'Load Store BeginInvocationInterlockEXT Load Store EndInvocationInterlockEXT Load Store',
    );
  });

  it('merges a sparse lookup only with another sparse one', () => {
    const body = `vec4 a, b;
      bool same = sparseTextureARB(t, vec2(0), a) == sparseTextureARB(t, vec2(0), b);
      color = a + b + float(same) + texture(t, vec2(0));`;
    expect(accesses(toSpirv(shader('ARB_sparse_texture2', OUT + TEXTURE, body)))).toBe(
      'Load ImageSparseSampleImplicitLod ImageSampleImplicitLod Store',
    );
  });

  it('lets blocks of workgroup memory overlap', () => {
    const source = shader(
      'EXT_shared_memory_block',
      `${BUFFER} shared S { uint s; }; shared F { float f; };`,
      's = 1;\nf = 2;\ndata = s;',
    );
    const output = toSpirv(source, { stage: 'compute' });
    expect(accesses(output)).toBe('Store Store Load Store');
    expect(output.decorations().filter((name) => name === 'Aliased')).toHaveLength(2);
  });
});

describe('a compute shader', () => {
  const lookups = (layout: string): string[] => {
    const body = 'data = uint(texture(t, vec2(data)).r + dFdx(float(data)));';
    const source = shader('KHR_compute_shader_derivatives', `${BUFFER} ${TEXTURE} layout(${layout}) in;`, body);
    return toSpirv(source, { stage: 'compute' }).code.filter((name) => /Sample|DPd/.test(name));
  };

  it('has derivatives only if it declares quads', () => {
    expect(lookups('local_size_x = 4, derivative_group_linearKHR')).toEqual(['ImageSampleImplicitLod', 'DPdx']);
    expect(lookups('local_size_x = 4')).toEqual(['ImageSampleExplicitLod']);
  });

  it('asks for no level of detail without them', () => {
    const body = 'data = uint(textureQueryLod(t, vec2(data)).x);';
    const source = shader('KHR_compute_shader_derivatives', `${TEXTURE} ${BUFFER}`, body);
    expect(toSpirv(source, { stage: 'compute' }).code).not.toContain('ImageQueryLod');
  });

  it('must have a size that quads fill', () => {
    expect(() => lookups('local_size_x = 4, derivative_group_quadsKHR')).toThrow('needs an even');
    expect(() => lookups('local_size_x = 6, derivative_group_linearKHR')).toThrow('needs a multiple of 4');
  });

  it('cannot mix shared blocks with other shared variables in SPIR-V either', () => {
    const declarations = `%Tile = TypeStruct %uint; %TilePointer = TypePointer Workgroup %Tile
      %cell = TypePointer Workgroup %uint; %tile = Variable %TilePointer Workgroup; %loose = Variable %cell Workgroup`;
    const words = computeShader({
      annotations: 'Decorate %Tile Block; MemberDecorate %Tile 0 Offset 0',
      declarations,
      code: '%first = AccessChain %cell %tile %0; Store %first %a; Store %loose %b',
    });
    expect(() => compile(words, { target: 'spirv' })).toThrow('either all variables in workgroup memory are blocks');
  });

  it('cannot mix shared blocks with other shared variables', () => {
    const source = shader('EXT_shared_memory_block', 'shared S { uint s; }; shared uint loose;', 's = loose;');
    expect(() => toSpirv(source, { stage: 'compute' })).toThrow("'loose' must be in a block");
  });
});

it('reads the index of the device as 0 from SPIR-V, on a target with one device', () => {
  const source = shader('EXT_device_group', BUFFER, 'data = gl_DeviceIndex + 7;');
  expect(compile(toSpirv(source, { stage: 'compute' }).words).code).toMatch(/= 7u?;/);
});

it.each([
  ['int8_t', 'Int8'],
  ['uint16_t', 'Int16'],
])('declares the capability for a %s that is only converted', (type, capability) => {
  const source = shader('EXT_shader_explicit_arithmetic_types', BUFFER, `data = uint(${type}(data));`);
  expect(toSpirv(source, { stage: 'compute' }).capabilities).toContain(capability);
});

it('keeps a texel offset open to specialization', () => {
  const source = `#version 450
    ${OUT} ${TEXTURE} layout(constant_id = 3) const int SHIFT = 2;
    void main() { color = textureOffset(t, vec2(0), ivec2(SHIFT, -SHIFT)); }`;
  expect(toSpirv(source).decorations()).toContain('SpecId 3');
  expect(compile(source, { stage: 'fragment' }).code).toMatch(/\(2, -2\)/);
  expect(() => toSpirv(source.replace('-SHIFT', 'int(color.r)'))).toThrow('must be a constant expression');
});

it('links an input that has a value for each vertex', () => {
  const vertex =
    '#version 450\nlayout(location = 0) out vec2 a; layout(location = 1) out float b;\nvoid main() { a = vec2(gl_VertexIndex); b = a.x; gl_Position = vec4(1); }';
  const inputs = 'layout(location = 0) pervertexEXT in vec2 a[]; layout(location = 1) in float b;';
  const fragment = shader('EXT_fragment_shader_barycentric', OUT + inputs, 'color = vec4(a[0], a[2].x, b);');
  const { inputs: reflected } = compileProgram({ vertex, fragment }, { target: 'spirv' }).fragment.reflection;
  expect(reflected).toMatchObject([
    { name: 'a', location: 0, interpolation: 'pervertex' },
    { name: 'b', location: 1 },
  ]);
});

it.each([
  ['pervertexEXT in float a[4];', 'more elements than a triangle has vertices'],
  ['pervertexEXT in float a;', 'must be an array'],
  ['in B { pervertexEXT float a[3]; };', 'belongs on a whole block'],
])('refuses the input %s', (input, message) => {
  expect(() => toSpirv(shader('EXT_fragment_shader_barycentric', `layout(location = 0) ${input}`, ''))).toThrow(
    message,
  );
});

describe('an integer dot product', () => {
  const DOTS = shader(
    'EXT_integer_dot_product EXT_expect_assume',
    'layout(binding = 0) buffer B { uint x; int y; int sum; };',
    `const int FOLDED = dotPacked4x8EXT(0x0102, 0x03ff);
    assumeEXT(x > 0);
    sum = dotPacked4x8AccSatEXT(x, y, FOLDED) + expectEXT(int(dotPacked4x8EXT(x, x)), 0);`,
  );
  const dots = ({ code }: Decoded): string[] => code.filter((name) => name.includes('Dot'));

  it('is one instruction of SPIR-V, unless the device lacks it', () => {
    expect(dots(toSpirv(DOTS, { stage: 'compute' }))).toEqual(['SUDotAccSat', 'UDot']);
    expect(dots(toSpirv(DOTS, { stage: 'compute', capabilities: { integerDotProducts: false } }))).toEqual([]);
  });

  it('is computed on a target that lacks it, from GLSL and from SPIR-V', async () => {
    for (const source of [DOTS, toSpirv(DOTS, { stage: 'compute' }).words]) {
      const words = Int32Array.of(0x00ff0002, 0x00fe0003, 0);
      await loadShader(source, { stage: 'compute', engine: 'interpreter' }).dispatch([1], { buffers: { 0: words } });
      expect(words[2]).toBe(255 * -2 + 2 * 3 + (3 - 2) + (255 * 255 + 4));
    }
  });
});

it.each([
  '#version 140\nvoid main() { gl_FragColor = vec4(1); }',
  '#version 310 es\nlayout(LOCATION = 0) out highp vec4 color;\n#extension GL_EXT_multiview : enable\nvoid main() {}',
])('takes what glslang takes for Vulkan: %s', (source) => {
  expect(toSpirv(source, { dialect: 'vulkan' }).decorations()).toContain('Location 0');
});

it.each(['webgpu', 'babylon'])('the entry tepui/%s bundles none of the tables', async (entry) => {
  const options = { bundle: true, write: false, metafile: true, packages: 'external', format: 'esm' } as const;
  const { metafile } = await build({ entryPoints: [`src/${entry}/index.ts`], ...options });
  const bundled = Object.keys(Object.values(metafile.outputs)[0].inputs);
  expect(bundled).toContain('src/front/glsl/check/checker.ts');
  expect(bundled.filter((path) => /vulkan|^src\/spirv|opcodes\/.*-intrinsics/.test(path))).toEqual([]);
});

describe('the bits of a ballot', () => {
  const COUNTED = shader(
    'KHR_shader_subgroup_ballot',
    'layout(local_size_x = 4) in;\nlayout(binding = 0) buffer B { uint data[]; };',
    `uint i = gl_LocalInvocationIndex;
    uvec4 ballot = subgroupBallot(i != 0);
    data[i] = 10 * subgroupBallotExclusiveBitCount(ballot) + subgroupBallotFindLSB(ballot);`,
  );
  const onBallots = (options: CompileOptions): string[] =>
    new Decoded(compile(COUNTED, { ...options, stage: 'compute', target: 'spirv' }).code).code.filter((name) =>
      /Ballot./.test(name),
    );

  it("are counted by SPIR-V's own instructions, where the device has them", () => {
    expect(onBallots({})).toEqual(['GroupNonUniformBallotBitCount', 'GroupNonUniformBallotFindLSB']);
    expect(onBallots({ lower: ['allSubgroupOperations'] })).toEqual([]);
    expect(toSpirv(COUNTED, { stage: 'compute' }).decorations().join()).not.toContain('Subgroup');
  });

  it('are counted by arithmetic elsewhere', () => {
    expect(compile(toSpirv(COUNTED, { stage: 'compute' }).words).code).toContain('countOneBits');
    expect(compile(COUNTED, { stage: 'compute' }).code).toContain('countOneBits');
  });
});

it("leaves a feature usable when a vendor's form of it is enabled too", () => {
  const source = (extension: string, declaration: string) => `#version 460
    #extension GL_KHR_cooperative_matrix : require
    #extension GL_KHR_memory_scope_semantics : require
    #extension GL_EXT_fragment_shader_barycentric : require
    #extension GL_NV_${extension} : enable
    void main() { ${declaration}; }`;
  const errors = (text: string, stage: 'compute' | 'fragment') =>
    check(text, { stage, target: 'spirv' }).flatMap(({ severity, message }) => (severity === 'error' ? message : []));
  const matrix = 'coopmat<float, gl_ScopeSubgroup, 16, 16, gl_MatrixUseA> m';
  expect(errors(source('cooperative_matrix2', matrix), 'compute')).toEqual([]);
  expect(errors(source('fragment_shader_barycentric', 'vec3 b = gl_BaryCoordEXT'), 'fragment')).toEqual([]);
  expect(errors(source('cooperative_vector', 'coopvecNV<float, 4> v'), 'compute')).toEqual([
    "'coopvecNV' needs a vendor's cooperative matrices or vectors, which tepui does not support",
  ]);
});

it('gives a texture2D of GLSL ES the precision of a sampler2D', () => {
  const source = (type: string) => `#version 310 es\nlayout(binding = 0) uniform ${type} t;\nvoid main() {}`;
  expect(check(source('texture2D'), { stage: 'fragment' })).toEqual([]);
  expect(check(source('texture3D'), { stage: 'fragment' })[0].message).toContain('no default precision');
});
