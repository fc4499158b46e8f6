/** What the SPIR-V says. `judges/spirv-writer.ts` has Khronos's validator and a driver judge it too. */
import { describe, expect, expectTypeOf, it } from 'vitest';
import { type CompileOptions, compile, compileProgram, type Stage } from '../../../src/index.js';
import { Spv } from '../../../src/spirv/enums.generated.js';
import { checkEachPass } from '../../support/run-ir.js';
import { Decoded } from './decode.js';

function write(stage: Stage, text: string, options: CompileOptions = {}): Decoded {
  const source = text.startsWith('#version') ? text : `#version 460\n${text}`;
  return new Decoded(compile(source, { ...options, stage, target: 'spirv', afterPass: checkEachPass }).code);
}

const fragment = (body: string, head = '', options?: CompileOptions): Decoded =>
  write(
    'fragment',
    `${head}\nlayout(location = 0) in vec4 p; layout(location = 0) out vec4 color; void main() { ${body} }`,
    options,
  );

const count = (list: string[], item: string): number => list.filter((other) => other === item).length;

describe('the module', () => {
  it.each([
    ['1.0', 0x10000],
    [undefined, 0x10300],
    ['1.2', 0x10500],
    ['1.3', 0x10600],
  ] as const)('for Vulkan %s has the version %i', (vulkan, version) => {
    expect([...fragment('color = p;', '', { vulkan }).words.subarray(0, 2)]).toEqual([0x07230203, version]);
  });

  it('has the type that the target calls for', () => {
    const source = 'void main() {}';
    expectTypeOf(compile(source, { stage: 'vertex', target: 'spirv' }).code).toEqualTypeOf<Uint32Array>();
    expectTypeOf(compile(source, { stage: 'vertex' }).code).toEqualTypeOf<string>();
    expect(compileProgram({ vertex: source, fragment: source }, { target: 'spirv' }).fragment.code).toBeInstanceOf(
      Uint32Array,
    );
    expect(() => compile(source, { stage: 'vertex', target: 'spirv', vulkan: '2' as never })).toThrow(
      /unknown vulkan '2'/,
    );
  });

  it('has names and lines only if they are asked for', () => {
    const [plain, named, full] = ([false, 'names', true] as const).map((debug) =>
      fragment('\nvec4 twice = p + p;\ncolor = twice;', '', { debug, fileName: 'é.frag' }),
    );
    expect([plain.all(Spv.Name), plain.all(Spv.Line), named.all(Spv.Line)]).toEqual([[], [], []]);
    expect(named.strings(Spv.Name, 1).sort()).toEqual(['color', 'main', 'p', 'twice']);
    expect(full.strings(Spv.String, 1)).toEqual(['é.frag']);
    expect(full.all(Spv.Line).map(([, line]) => line)).toEqual(expect.arrayContaining([4, 5]));
  });

  it('refuses a constant that no instruction can hold', () => {
    const table = `const int TABLE[] = int[](${Array.from({ length: 70_000 }, (_, i) => i & 7)});`;
    expect(() => fragment('color.x = TABLE[int(p.x)];', table)).toThrow(/at most 65535 words/);
  });

  it("refuses more parameters than SPIR-V's universal limit", () => {
    const names = Array.from({ length: 256 }, (_, i) => `x${i}`);
    const head = `float f(${names.map((name) => `float ${name}`)}) { return x0; }`;
    const call = `color.x = f(${names.map(() => 'p.x')});`;
    expect(() => fragment(call, head, { optimize: false })).toThrow('at most 255 parameters in a function');
  });

  it('scales a vector by a repeated value or constant without spelling the vector out', () => {
    const { code } = fragment('float s = cos(p.x); color = max(sin(p * 3.0) * s, s) * vec4(1, 2, 3, 4);');
    expect([count(code, 'VectorTimesScalar'), count(code, 'FMul')]).toEqual([2, 1]);
  });

  it('refuses an atomic operation on an image with no format', () => {
    const head = '#extension GL_EXT_shader_atomic_float : require\nlayout(binding = 0) uniform imageBuffer cells;';
    expect(() => fragment('imageAtomicAdd(cells, 0, 1.0);', head)).toThrow('one channel of 32 or 64 bits');
  });

  it('refuses attributes that share a location and are both read', () => {
    const source = `layout(location = 0) in vec4 a; layout(location = 0) in vec4 b;
      void main() { gl_Position = gl_VertexID > 0 ? a : b; }`;
    expect(() => write('vertex', source)).toThrow("cannot read both 'a' and 'b' at location 0");
  });
});

describe('the interface', () => {
  it('keeps sets, bindings, locations and qualifiers, aliases and arrays among them', () => {
    const source = `#version 450
      layout(set = 2, binding = 4000) uniform sampler2D maps[3];
      layout(set = 2, binding = 4000) uniform samplerCube cubes[3];
      layout(binding = 7) uniform sampler2D idle;
      layout(location = 3, component = 1) noperspective centroid in vec3 p;
      layout(location = 1) out vec4 color;
      layout(location = 2) out vec4 unwritten;
      void main() { color = texture(maps[1], p.xy) + texture(cubes[2], p); }`;
    expect(write('fragment', source).variables.sort()).toEqual([
      'Binding 4000, DescriptorSet 2',
      'Binding 4000, DescriptorSet 2',
      'Centroid, Component 1, Location 3, NoPerspective',
      'Location 1',
      'Location 2',
    ]);
    expect(compile(source, { stage: 'fragment', target: 'spirv' }).reflection.bindings).toMatchObject([
      { name: 'idle', binding: 7, used: false },
      { name: 'maps', group: 2, binding: 4000, count: 3, used: true },
      { name: 'cubes', binding: 4000, count: 3 },
    ]);
  });

  it('takes OpenGL’s uniforms, counters, rectangles and built-ins to Vulkan’s', () => {
    const module = write(
      'vertex',
      `#version 420 compatibility
      struct Light { sampler2DRect map; float gain; };
      uniform Light light;
      layout(binding = 0) uniform atomic_uint hits;
      void main() {
        gl_ClipVertex = gl_Vertex;
        gl_Position = texture(light.map, vec2(gl_InstanceID, atomicCounterIncrement(hits))) * light.gain;
      }`,
    );
    expect(module.capabilities).toEqual(['Shader', 'ImageQuery']);
    expect(module.variables.sort()).toEqual([
      ...[0, 50, 51].map((binding) => `Binding ${binding}, DescriptorSet 0`),
      'BuiltIn InstanceIndex',
      'BuiltIn Position',
    ]);
  });

  it('lays one struct out in two ways, and says how buffers are accessed', () => {
    const source = `struct S { float a[2]; mat2 m; };
      layout(std140, row_major, binding = 0) uniform From { S from; };
      layout(std430, binding = 1) volatile writeonly buffer To { S to; };
      void main() { to = from; }`;
    expect(write('compute', source).decorations()).toEqual(
      expect.arrayContaining([
        'ArrayStride 16',
        'ArrayStride 4',
        'RowMajor',
        'ColMajor',
        'Offset 32',
        'Offset 8',
        'NonReadable',
        'Volatile',
      ]),
    );
    expect(write('compute', source, { vulkan: '1.0' }).decorations()).toContain('BufferBlock');
    expect(write('compute', source, { vulkan: '1.2' }).code).toContain('CopyLogical');
  });

  it('says the modes of each stage', () => {
    const modes = (stage: Stage, layouts: string): string[] => write(stage, `${layouts} void main() {}`).modes.sort();
    expect(modes('geometry', 'layout(lines) in; layout(points, max_vertices = 3) out;')).toEqual([
      'InputLines',
      'Invocations 1',
      'OutputPoints',
      'OutputVertices 3',
    ]);
    expect(modes('tess_control', 'layout(vertices = 4) out;')).toEqual(['OutputVertices 4']);
    expect(modes('tess_evaluation', 'layout(quads, cw) in;')).toEqual(['Quads', 'SpacingEqual', 'VertexOrderCw']);
    expect(fragment('gl_FragDepth = p.z;').modes).toEqual(['OriginUpperLeft', 'DepthReplacing']);
  });

  it('says where transform feedback puts outputs, with the offsets and strides that are implicit', () => {
    const module = write(
      'geometry',
      `layout(points) in; layout(points, max_vertices = 2) out;
      out gl_PerVertex { layout(xfb_offset = 4) vec4 gl_Position; };
      layout(location = 0, stream = 1, xfb_buffer = 1, xfb_offset = 0) out Trail { float age; dvec2 at; vec3 speed; };
      layout(location = 3) out vec4 idle;
      layout(xfb_stride = 64) out;
      void main() { gl_Position = vec4(1); EmitStreamVertex(0); age = 1.0; EmitStreamVertex(1); }`,
    );
    expect(module.variables.sort()).toEqual([
      'BuiltIn Position, Offset 4, XfbBuffer 0, XfbStride 64',
      'Location 0, Stream 1, XfbBuffer 1, XfbStride 40',
      'Location 3',
    ]);
    expect(module.decorations()).toEqual(expect.arrayContaining(['Offset 0', 'Offset 8', 'Offset 24']));
    expect(module.modes).toContain('Xfb');
  });

  it('turns over the position of each vertex that a geometry shader emits', () => {
    const source = `layout(points) in; layout(points, max_vertices = 2) out;
      void main() { for (int i = 0; i < 2; i++) { gl_Position = gl_in[0].gl_Position * float(i); EmitVertex(); } }`;
    expect(write('geometry', source, { flipY: 'position' }).code.join(' ')).toMatch(
      /FNegate (Composite\w+ )*Store EmitVertex/,
    );
  });

  it('keeps specialization constants open, with what follows from them', () => {
    const module = write(
      'compute',
      `layout(constant_id = 4) const int N = 2; layout(local_size_x_id = 9) in;
      layout(binding = 0) buffer B { int b; }; shared int tile[N * 3];
      void main() { tile[b] = N << 2; barrier(); b = tile[0]; }`,
    );
    expect(module.decorations()).toEqual(expect.arrayContaining(['SpecId 4', 'SpecId 9', 'BuiltIn WorkgroupSize']));
    const formulas = new Map(module.all(Spv.SpecConstantOp).map(([, id, opcode]) => [id, opcode]));
    expect(module.all(Spv.TypeArray).map(([, , length]) => formulas.get(length))).toEqual([Spv.IMul]);
    expect([...formulas.values()]).toContain(Spv.ShiftLeftLogical);
  });
});

describe('the code', () => {
  const body = (text: string, head = ''): string => fragment(text, head).code.slice(2, -2).join(' ');

  it.each([
    ['color = p * dot(p, p);', 'Load Dot VectorTimesScalar Store'],
    ['color = vec4(p.wx, 0, 1);', 'Load VectorShuffle Store'],
    ['color = vec4(p.xy, length(p), p.w);', 'Load ExtInst CompositeInsert Store'],
    ['color = u.rows[1][2];', 'AccessChain Load Store'],
    ['color = texture(map, p.xy);', 'Load Load ImageSampleImplicitLod Store'],
    ['color = textureProj(map, p.xyz);', 'Load Load VectorShuffle ImageSampleProjImplicitLod Store'],
  ])('of %s is no longer than it must be', (text, expected) => {
    expect(body(text, 'uniform sampler2D map; uniform U { mat4 rows[2]; } u;')).toBe(expected);
  });

  it('of a plain loop is a header and one more block', () => {
    expect(body('vec4 x = p; for (; x.x < 9.0; x *= x) {} color = x;')).toBe(
      'Load Branch Label Phi CompositeExtract FOrdLessThan LoopMerge BranchConditional Label FMul Branch Label Store',
    );
  });

  it('stays in SSA where an early return has to be legalized', () => {
    const search =
      'vec4 find(vec4 x) { while (x.x < 9.0) { while (x.y < x.x) { if (x.z > x.y) return x; x.y++; } x *= x; } return -x; }';
    const { code } = fragment('color = find(p) + 1.0;', search);
    expect([count(code, 'Function'), count(code, 'Variable'), count(code, 'Store')]).toEqual([1, 0, 1]);
  });

  it('is marked precise and relaxed as the source is', () => {
    const module = write(
      'fragment',
      `#version 320 es
      precision highp float; in vec4 high; in mediump vec4 low; out vec4 color;
      void main() { precise vec4 exact = high * high + high; mediump vec4 rough = low * low; color = exact - rough; }`,
    );
    const marks = (opcode: Spv): string[] => module.all(opcode).map(([, id]) => module.decorations(id).join());
    expect([marks(Spv.FMul), marks(Spv.FAdd), marks(Spv.FSub)]).toEqual([
      ['NoContraction', 'RelaxedPrecision'],
      ['NoContraction'],
      [''],
    ]);
  });

  it('declares demotion for asking about it, even if none is left', () => {
    const extension = '#extension GL_EXT_demote_to_helper_invocation : require';
    const module = fragment('if (gl_HelperInvocation) { discard; demote; }', extension, { optimize: false });
    expect(module.capabilities).toContain('DemoteToHelperInvocation');
  });

  it('ends a fragment at a discard, and not at a demotion', () => {
    const demotion = fragment(
      'if (p.x < 0.0) demote; color = dFdx(p);',
      '#extension GL_EXT_demote_to_helper_invocation : require',
    );
    expect(demotion.code).toContain('DemoteToHelperInvocation');
    expect(demotion.extensions).toEqual(['SPV_EXT_demote_to_helper_invocation']);
    expect(fragment('if (p.x < 0.0) discard;').code).toContain('Kill');
    expect(fragment('if (p.x < 0.0) discard;', '', { vulkan: '1.3' }).code).toContain('TerminateInvocation');
  });

  it('marks the descriptor that a non-uniform index picks', () => {
    const head = '#extension GL_EXT_nonuniform_qualifier : require\nlayout(binding = 0) uniform sampler2D maps[];';
    const module = fragment('color = texture(maps[nonuniformEXT(int(p.z))], p.xy);', head);
    const [[, , image]] = module.all(Spv.ImageSampleImplicitLod);
    expect(module.decorations(image)).toEqual(['NonUniform']);
    expect(module.capabilities).toEqual(
      expect.arrayContaining(['RuntimeDescriptorArray', 'SampledImageArrayNonUniformIndexing']),
    );
  });
});

describe('capabilities', () => {
  const narrow = (body: string, options?: CompileOptions): Decoded =>
    write(
      'compute',
      `#extension GL_EXT_shader_explicit_arithmetic_types : require
      layout(binding = 0) buffer B { float16_t h; uint8_t b; }; double idle;
      void main() { ${body} }`,
      options,
    );

  it('are those of storage alone where narrow numbers are only moved', () => {
    const moves = 'b = uint8_t(uint(float(h))); h = float16_t(2.0);';
    expect(narrow(moves).capabilities).toEqual(['Shader', 'StorageBuffer16BitAccess', 'StorageBuffer8BitAccess']);
    expect(narrow(moves).extensions).toEqual(['SPV_KHR_8bit_storage']);
    expect(narrow(moves, { vulkan: '1.0' }).extensions).toEqual(['SPV_KHR_16bit_storage', 'SPV_KHR_8bit_storage']);
    expect(narrow(moves, { vulkan: '1.2' }).extensions).toEqual([]);
    expect(narrow(moves, { capabilities: { float16: false, int8: false } }).capabilities).toEqual(
      narrow(moves).capabilities,
    );
  });

  it('include arithmetic where there is some', () => {
    expect(narrow('h *= h;').capabilities).toEqual([
      'Shader',
      'Float16',
      'StorageBuffer16BitAccess',
      'StorageBuffer8BitAccess',
    ]);
  });

  it('stay within a device’s where one narrow type is lowered and another only stored', () => {
    const { capabilities } = narrow('b *= b; h = float16_t(float(h) + 1.0);', {
      capabilities: { float16: false, int8: false },
    });
    expect(capabilities.filter((name) => /^(Int|Float)/.test(name))).toEqual([]);
  });

  it('leave out the built-ins that are only declared', () => {
    const source =
      'out gl_PerVertex { vec4 gl_Position; float gl_ClipDistance[2]; }; void main() { gl_Position = vec4(1); }';
    expect(write('vertex', source).capabilities).toEqual(['Shader']);
  });
});

it('places the members of a block one by one if a variable may share a location with them', () => {
  const output = write(
    'vertex',
    `layout(location = 1) out Face { float side; vec2 uv; } face;
    layout(location = 2, component = 3) out float edge;
    void main() { face.side = edge = 1.0; face.uv = vec2(0); }`,
  );
  expect(output.decorations().filter((name) => name.startsWith('Location'))).toHaveLength(3);
});
