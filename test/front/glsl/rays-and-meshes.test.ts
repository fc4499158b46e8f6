import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { compileShader } from '../../../src/driver/compile.js';
import { readGlsl } from '../../../src/driver/sources.js';
import { codeTargetFor } from '../../../src/driver/targets.js';
import { type CompileOptions, compile, compileProgram, type Stage } from '../../../src/index.js';
import { stageNamedBy } from '../../../src/node/stages.js';
import { Spv } from '../../../src/spirv/enums.generated.js';
import { Decoded } from '../../targets/spirv/decode.js';
import { assemble } from '../spirv/assemble.js';

const own = (name: string): string => readFileSync(`judges/vulkan/pipelines/${name}`, 'utf8');

function source(stage: Stage, declarations: string, body: string): string {
  const extension = /task|mesh|fragment/.test(stage)
    ? 'mesh_shader'
    : stage === 'compute'
      ? 'ray_query'
      : 'ray_tracing';
  return `#version 460\n#extension GL_EXT_${extension} : require\n${declarations}\nvoid main() {\n${body}\n}`;
}

function build(stage: Stage, declarations: string, body: string, options: CompileOptions = {}): Decoded {
  return new Decoded(compile(source(stage, declarations, body), { ...options, stage, target: 'spirv' }).code);
}

const only = ({ code }: Decoded, names: RegExp): string => code.filter((name) => names.test(name)).join(' ');

const SCENE = 'layout(binding = 0) uniform accelerationStructureEXT scene;';
const TRACE = 'traceRayEXT(scene, 0, 255, 0, 0, 0, vec3(0), 0.0, vec3(1), 9.0, 0);';
const PAYLOAD = 'layout(location = 0) rayPayloadEXT float p;';
const TRIANGLE = 'layout(triangles, max_vertices = 3, max_primitives = 1) out;';

it.each([
  'query.comp',
  ...['rgen', 'rmiss', 'rchit', 'rahit', 'rint', 'rcall'].map((extension) => `trace.${extension}`),
  ...['task', 'mesh', 'frag'].map((extension) => `meshes.${extension}`),
])('%s keeps its effects through the text of the IR and through SPIR-V', (name) => {
  const stage = stageNamedBy(name);
  const summary = (input: string | Uint32Array, language?: 'ir'): unknown => {
    const output = new Decoded(compile(input, { stage, language, target: 'spirv', optimize: false }).code);
    const decorations = output.decorations().filter((one) => /^(BuiltIn|PerPrimitive|Volatile)/.test(one));
    return [
      only(output, /(KHR|EXT)$/)
        .split(' ')
        .sort(),
      output.capabilities,
      output.modes,
      decorations.sort(),
    ];
  };
  const { code: text } = compile(own(name), { stage, target: 'ir', optimize: false });
  const { code: words } = compile(own(name), { stage, target: 'spirv', optimize: false });
  expect(summary(text, 'ir')).toEqual(summary(own(name)));
  expect(summary(words)).toEqual(summary(own(name)));
});

it('declares the capability of a ray flag that is written as a number', () => {
  const { capabilities } = build('ray_generation', `${SCENE} ${PAYLOAD}`, TRACE.replace('scene, 0', 'scene, 256'));
  expect(capabilities).toContain('RayTraversalPrimitiveCullingKHR');
});

it.each(['3', '1'])('refuses a mesh that has 0 for the size %s', (size) => {
  expect(() => build('mesh', TRIANGLE.replace(size, '0'), '')).toThrow('at least one vertex and one primitive');
});

it('refuses a mesh that exceeds its declared sizes', () => {
  expect(() => build('mesh', TRIANGLE, 'uint count = 2; SetMeshOutputsEXT(3, count);')).toThrow(
    /:5:.* the mesh has 2 primitives, but max_primitives is 1/,
  );
});

it.each([
  ['any_hit', 'out gl_PerVertex { vec4 gl_Position; };'],
  ['mesh', `${TRIANGLE} out gl_PerVertex { vec4 gl_Position; } gl_out[];`],
] as const)('has no gl_PerVertex in the stage %s', (stage, declarations) => {
  expect(() => build(stage, declarations, '')).toThrow("this stage has no 'gl_PerVertex' output");
});

describe('the optimizer', () => {
  it('moves no access to a payload across a trace, and forwards stores otherwise', () => {
    const output = build('ray_generation', `${SCENE} ${PAYLOAD}`, `p = 1.0; p += 1.0; ${TRACE} p *= p; ${TRACE}`);
    expect(only(output, /Store|Trace|F(Add|Mul)/)).toBe('Store TraceRayKHR FMul Store TraceRayKHR');
  });

  it('reads the end of the ray again after a report', () => {
    const output = build(
      'intersection',
      '',
      'reportIntersectionEXT(gl_RayTmaxEXT, 0); reportIntersectionEXT(gl_RayTmaxEXT, 1);',
    );
    expect(only(output, /Load|Report/)).toBe('Load ReportIntersectionKHR Load ReportIntersectionKHR');
    expect(output.decorations()).toContain('Volatile');
  });

  it.each([true, false])('keeps the stores before a hit is ignored in a callee (optimize: %s)', (optimize) => {
    const declarations =
      'layout(location = 0) rayPayloadInEXT float p; void skip() { ignoreIntersectionEXT; p = 3.0; }';
    const output = build('any_hit', declarations, 'p = 1.0; if (gl_HitTEXT > 1.0) skip(); p = 2.0;', { optimize });
    expect(output.all(Spv.Store)).toHaveLength(2);
    expect(output.code[output.code.indexOf('IgnoreIntersectionKHR') + 1]).toMatch(/Label|FunctionEnd/);
  });

  it('merges no two readings of a ray query', () => {
    const read = 'rayQueryGetIntersectionTEXT(q, true)';
    const body = `rayQueryEXT q; t = ${read}; rayQueryProceedEXT(q); t -= ${read};`;
    expect(only(build('compute', 'buffer B { float t; };', body), /RayQuery/)).toBe(
      'RayQueryGetIntersectionTKHR RayQueryProceedKHR RayQueryGetIntersectionTKHR',
    );
  });

  it("neither clears a mesh's outputs nor reads them to write a part", () => {
    // In GLSL ES, the outputs of other stages start at zero.
    const text = source('mesh', `${TRIANGLE} layout(location = 0) out vec4 a[];`, 'a[0].xz = vec2(1);');
    const output = new Decoded(compile(text.replace('460', '320 es'), { stage: 'mesh', target: 'spirv' }).code);
    expect(only(output, /Load|Store/)).toBe('Store Store');
    expect(output.all(Spv.Variable).map(({ length }) => length)).toEqual([3]);
  });
});

describe('the output', () => {
  const minorOf = (options: CompileOptions): number => (build('miss', '', '', options).words[1] >> 8) & 0xff;

  it('is of SPIR-V 1.4 at least, unless a version is asked for', () => {
    expect([minorOf({}), minorOf({ vulkan: '1.3' })]).toEqual([4, 6]);
    expect(() => minorOf({ spirv: '1.3' })).toThrow('has no SPV_KHR_ray_tracing');
    expect(() => minorOf({ vulkan: '1.0' })).toThrow("lacks the capability 'rayTracing'");
  });

  it('declares the capability of a ray flag, and keeps it', () => {
    const output = build('ray_generation', `${SCENE} ${PAYLOAD}`, TRACE.replace('0', 'gl_RayFlagsSkipAABBEXT'));
    const again = new Decoded(compile(output.words, { target: 'spirv' }).code);
    expect(again.capabilities).toEqual(['Shader', 'RayTraversalPrimitiveCullingKHR', 'RayTracingKHR']);
  });

  it('needs no geometry shaders to tell the primitives of a mesh apart', () => {
    const { capabilities } = new Decoded(compile(own('meshes.frag'), { stage: 'fragment', target: 'spirv' }).code);
    expect(capabilities).toEqual(['Shader', 'MeshShadingEXT']);
  });

  it("keeps NVIDIA's extension in a module that has it, with the locations of payloads", () => {
    const words = assemble(`Capability 5340; MemoryModel Logical GLSL450; EntryPoint RayGenerationKHR %main "main"
      Decorate %data Location 7
      %void = TypeVoid; %fn = TypeFunction %void; %int = TypeInt 32 1; %seven = Constant %int 7
      %pointer = TypePointer 5328 %int; %data = Variable %pointer 5328
      %main = Function %void 0 %fn; %start = Label; Nop %seven %seven; Return; FunctionEnd`);
    const output = new Decoded(compile(words.with(-5, (3 << 16) | 5344), { target: 'spirv' }).code);
    expect(output.extensions).toEqual(['SPV_NV_ray_tracing']);
    expect(output.decorations()).toEqual(['Location 7']);
    expect(output.constantsOf(5344 as Spv)).toEqual([[7, 7]]);
  });
});

describe('reflection', () => {
  it('has the scene, the payloads and the record of a ray tracing shader', () => {
    expect(compile(own('trace.rgen'), { stage: 'ray_generation', target: 'spirv' }).reflection).toMatchObject({
      stage: 'ray_generation',
      bindings: [{ kind: 'acceleration-structure', name: 'scene', binding: 0, used: true }, { kind: 'storage-block' }],
      payloads: [
        { name: 'first', kind: 'payload', type: 'Payload', location: 3, size: 28 },
        { name: 'second', kind: 'payload', location: 1 },
        { name: 'data', kind: 'callableData', type: 'vec4', size: 16 },
      ],
      shaderRecord: { name: 'Record', size: 32, members: [{ offset: 0 }, { name: 'tint', offset: 16 }] },
    });
  });

  it('has the limits and the outputs of a linked mesh pipeline', () => {
    const sources = { task: own('meshes.task'), mesh: own('meshes.mesh'), fragment: own('meshes.frag') };
    const { task, mesh, fragment } = compileProgram(sources, { target: 'spirv' });
    expect(task.reflection).toMatchObject({ workgroupSize: [4, 1, 1], payloads: [{ kind: 'taskPayload', size: 52 }] });
    expect(mesh.reflection.mesh).toEqual({ primitive: 'triangles', maxVertices: 4, maxPrimitives: 2 });
    for (const varyings of [mesh.reflection.outputs, fragment.reflection.inputs])
      expect(varyings.map(({ location, perPrimitive }) => `${location}${perPrimitive ? '*' : ''}`).join()).toBe(
        '0,1,2*,3*',
      );
    const mismatched = { ...sources, fragment: sources.fragment.replace('perprimitiveEXT', '') };
    expect(() => compileProgram(mismatched, { target: 'spirv' })).toThrow('per primitive');
  });
});

describe('errors', () => {
  it('spare a shader that only declares a scene', () => {
    const { code } = compile(source('compute', SCENE, ''), {
      stage: 'compute',
      target: 'spirv',
      preserveBindings: true,
    });
    expect(new Decoded(code).all(Spv.TypeAccelerationStructureKHR)).toHaveLength(1);
    expect(compile(code).reflection.bindings).toEqual([]);
    const passed = source('compute', `${SCENE} void f(accelerationStructureEXT a) {}`, 'f(scene);');
    expect(() => compile(passed, { stage: 'compute' })).toThrow("lacks the capability 'rayQuery'");
  });

  it.each<[Stage, string, string, string]>([
    ['ray_generation', SCENE, TRACE, ":5:1: error: in 'traceRayEXT', no 'rayPayloadEXT' has location 0"],
    ['ray_generation', `${PAYLOAD} ${PAYLOAD.replace(' p;', ' q;')}`, '', "'p' already has location 0"],
    ['intersection', PAYLOAD, '', "an intersection shader has no 'rayPayloadEXT'"],
    ['closest_hit', 'hitAttributeEXT vec2 a;', 'a.x = 1.0;', 'read-only in a closest_hit shader'],
    ['miss', 'layout(shaderRecordEXT) buffer R { int n; };', 'n = 1;', 'read-only in a miss shader'],
    ['miss', '', 'terminateRayEXT;', 'needs an any_hit shader'],
    ['miss', 'layout(location = 0) out vec4 color;', '', 'has no outputs of its own'],
    ['compute', '', 'rayQueryEXT a; rayQueryEXT b = a;', 'a ray query cannot be copied'],
    ['compute', 'uniform rayQueryEXT q;', '', 'cannot have a storage qualifier'],
    ['mesh', 'layout(triangles, max_vertices = 3) out;', '', 'max_primitives'],
    ['mesh', `${TRIANGLE} layout(location = 0) perprimitiveEXT out float a[3];`, '', 'there are 1 primitives'],
    ['mesh', `${TRIANGLE} layout(location = 0) out float a[];`, 'a[0] = a[1];', 'cannot read the outputs'],
    ['mesh', `${TRIANGLE} taskPayloadSharedEXT int n;`, 'n++;', 'read-only in a mesh shader'],
    ['mesh', TRIANGLE, 'gl_PrimitiveLineIndicesEXT[0] = uvec2(0);', "only a shader that makes 'lines'"],
    ['fragment', 'layout(location = 0) perprimitiveEXT out vec4 a;', '', "cannot be 'perprimitiveEXT'"],
  ])('%#: %s', (stage, declarations, body, message) => {
    expect(() => build(stage, declarations, body)).toThrow(message);
  });

  it.each<[Stage, string, string]>([
    ['compute', 'rayQueryEXT q;', 'rayQuery'],
    ['miss', '', 'rayTracing'],
    ['task', '', 'meshShading'],
    ['fragment', 'layout(location = 0) perprimitiveEXT in vec4 a;', 'meshShading'],
  ])('name the capability that a target lacks: %s %s', (stage, declarations, capability) => {
    const text = source(stage, declarations, '');
    for (const target of ['wgsl', 'glsl-es'] as const)
      expect(() => compile(text, { stage, target })).toThrow(
        new RegExp(`:[34]:.* lacks the capability '${capability}'`),
      );
    expect(() => compileShader(text, { stage }, readGlsl, codeTargetFor({}))).toThrow(/ray|mesh/);
  });
});
