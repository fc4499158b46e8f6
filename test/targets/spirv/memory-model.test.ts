/** The Vulkan memory model and non-temporal accesses, from GLSL and from SPIR-V. */
import { expect, it } from 'vitest';
import { type CompileOptions, compile } from '../../../src/index.js';
import {
  ImageOperandBit,
  MemoryAccess,
  MemoryModel,
  MemorySemantics,
  Scope,
  Spv,
} from '../../../src/spirv/enums.generated.js';
import { computeShader } from '../../front/spirv/assemble.js';
import { Decoded } from './decode.js';

const shader = (declarations: string, body: string): string => `#version 460
#pragma use_vulkan_memory_model
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_nontemporal_keyword : require
${declarations}
void main() { ${body} }`;

/** Gives the output for GLSL, and the output for that output. */
function bothWays(source: string, options: CompileOptions = {}): Decoded[] {
  const settings = { stage: 'compute', vulkan: '1.3', ...options, target: 'spirv' } as const;
  const { code } = compile(source, settings);
  return [code, compile(code, settings).code].map((words) => new Decoded(words));
}

/** The mask at operand `at` of the first such instruction, and the scope that follows it. */
function operandsOf(output: Decoded, opcode: Spv, at: number): (number | undefined)[] {
  return [output.all(opcode)[0][at], output.constantsOf(opcode)[0][at + 1]];
}

const { NonPrivatePointer, MakePointerAvailable, Volatile, Nontemporal } = MemoryAccess;
const PUBLISHED = NonPrivatePointer | MakePointerAvailable;
const PUBLISHED_TEXEL = ImageOperandBit.NonPrivateTexel | ImageOperandBit.MakeTexelAvailable;

it.each([
  ['', undefined, undefined],
  ['nonprivate', NonPrivatePointer, undefined],
  ['subgroupcoherent', PUBLISHED, Scope.Subgroup],
  ['workgroupcoherent', PUBLISHED, Scope.Workgroup],
  ['coherent', PUBLISHED, Scope.QueueFamily],
  ['devicecoherent', PUBLISHED, Scope.Device],
  ['volatile', PUBLISHED | Volatile, Scope.QueueFamily],
  ['nontemporal', Nontemporal, undefined],
])("states '%s' on each access, and not as a decoration", (qualifier, mask, scope) => {
  for (const output of bothWays(shader(`layout(binding = 0) ${qualifier} buffer B { uint x; };`, 'x = 1;'))) {
    expect(operandsOf(output, Spv.Store, 2)).toEqual([mask, scope]);
    expect(output.decorations().filter((name) => /Coherent|Volatile/.test(name))).toEqual([]);
    expect(output.capabilities).toContain('VulkanMemoryModel');
    expect(output.capabilities.includes('VulkanMemoryModelDeviceScope')).toBe(scope === Scope.Device);
  }
});

it("takes the widest of a block's own scope and those of its members", () => {
  for (const block of [
    'coherent buffer B { subgroupcoherent uint x; }',
    'subgroupcoherent buffer B { coherent uint x; }',
  ])
    for (const output of bothWays(shader(`layout(binding = 0) ${block};`, 'x = 1;')))
      expect(operandsOf(output, Spv.Store, 2)).toEqual([PUBLISHED, Scope.QueueFamily]);
});

it('publishes workgroup memory and coherent images', () => {
  const source = shader(
    'shared uint s; layout(binding = 0, r32ui) workgroupcoherent nontemporal uniform uimage2D image;',
    's = 1; barrier(); imageStore(image, ivec2(0), uvec4(s));',
  );
  const texel = ImageOperandBit.NonPrivateTexel | ImageOperandBit.MakeTexelAvailable | ImageOperandBit.Nontemporal;
  for (const output of bothWays(source)) {
    expect(operandsOf(output, Spv.Store, 2)).toEqual([PUBLISHED, Scope.Workgroup]);
    expect(operandsOf(output, Spv.ImageWrite, 3)).toEqual([texel, Scope.Workgroup]);
  }
});

const HANDOVER = shader(
  'layout(binding = 0) nonprivate buffer B { uint data; }; shared uint flag;',
  `data = 1;
  atomicStore(flag, 1u, gl_ScopeWorkgroup, gl_StorageSemanticsBuffer, gl_SemanticsRelease | gl_SemanticsMakeAvailable);`,
);
const BOTH_MEMORIES = MemorySemantics.UniformMemory | MemorySemantics.WorkgroupMemory;

it("releases through a barrier that covers the atomic's own memory too", () => {
  for (const output of bothWays(HANDOVER)) {
    expect(output.code.filter((name) => /Store|Barrier/.test(name))).toEqual(['Store', 'MemoryBarrier', 'AtomicStore']);
    expect(output.constantsOf(Spv.MemoryBarrier)).toEqual([
      [Scope.Workgroup, BOTH_MEMORIES | MemorySemantics.Release | MemorySemantics.MakeAvailable],
    ]);
    expect(output.constantsOf(Spv.AtomicStore)[0].slice(1, 3)).toEqual([Scope.Workgroup, MemorySemantics.Relaxed]);
  }
});

it("falls back on coherent memory in GLSL's model", () => {
  for (const output of bothWays(HANDOVER, { capabilities: { vulkanMemoryModel: false } })) {
    expect(output.capabilities).toEqual(['Shader']);
    expect(output.decorations()).toContain('Coherent');
    expect(output.constantsOf(Spv.MemoryBarrier)).toEqual([
      [Scope.Workgroup, BOTH_MEMORIES | MemorySemantics.AcquireRelease],
    ]);
  }
});

it('makes the loads of a built-in that may change volatile', () => {
  const source = `#version 460
#pragma use_vulkan_memory_model
#extension GL_EXT_ray_tracing : require
void main() { reportIntersectionEXT(gl_RayTmaxEXT / 2, 0); }`;
  for (const output of bothWays(source, { stage: 'intersection' })) {
    expect(output.decorations()).not.toContain('Volatile');
    expect(output.all(Spv.Load)[0][3]).toBe(Volatile);
  }
});

it.each([
  ['atomicLoad(x, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsRelease)', 'a load cannot release'],
  ['atomicStore(x, 1u, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsAcquire)', 'a store cannot acquire'],
  ['imageAtomicLoad(image, ivec2(0), gl_ScopeDevice, gl_StorageSemanticsImage, gl_SemanticsRelease)', 'cannot release'],
  ['atomicCompSwap(x, 0u, 1u, gl_ScopeDevice, 0, 0, gl_StorageSemanticsBuffer, gl_SemanticsRelease)', 'cannot release'],
  ['atomicAdd(x, 1u, gl_ScopeDevice, gl_SemanticsAcquire, gl_StorageSemanticsBuffer)', 'must be followed by'],
  ['atomicAdd(x, 1u, 0, 0, 0)', "must be a 'gl_Scope' constant"],
  ['memoryBarrier(gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsAcquire | gl_SemanticsRelease)', 'alone'],
  [
    'memoryBarrier(gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsAcquire | gl_SemanticsMakeAvailable)',
    'only a release',
  ],
  [
    'memoryBarrier(gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsRelease | gl_SemanticsMakeVisible)',
    'only an acquire',
  ],
  ['controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, 0, gl_SemanticsVolatile)', 'cannot be volatile'],
  ['controlBarrier(gl_ScopeDevice, gl_ScopeDevice, 0, 0)', 'only a workgroup or a subgroup'],
])('refuses %s', (call, message) => {
  const declarations = 'layout(binding = 0) buffer B { uint x; }; layout(binding = 1, r32ui) uniform uimage2D image;';
  expect(() => bothWays(shader(declarations, `${call};`))).toThrow(new RegExp(`:6:\\d+: error: .*${message}`));
});

it("keeps an access to workgroup memory volatile in GLSL's model", () => {
  const source = '#version 460\nvolatile shared uint s; void main() { s = 1; while (s == 1) {} }';
  for (const output of bothWays(source))
    expect([output.all(Spv.Load)[0][3], output.all(Spv.Store)[0][2]]).toEqual([Volatile, Volatile]);
});

it.each(['mark(image);', 'forward(image);'])(
  'makes an image as coherent as the parameter that it reaches: %s',
  (call) => {
    const source = shader(
      `layout(binding = 0) writeonly uniform uimage2D image;
    void mark(workgroupcoherent writeonly uimage2D to) { imageStore(to, ivec2(0), uvec4(1)); }
    void forward(writeonly uimage2D to) { mark(to); }`,
      call,
    );
    for (const output of bothWays(source))
      expect(operandsOf(output, Spv.ImageWrite, 3)).toEqual([PUBLISHED_TEXEL, Scope.Workgroup]);
  },
);

it('keeps the scope of an access through a parameter, to an image or to a buffer', () => {
  const words = computeShader({
    model: MemoryModel.Vulkan,
    annotations: 'Decorate %image DescriptorSet 0; Decorate %image Binding 2',
    declarations: `%Image = TypeImage %float 2D 0 0 0 2 Rgba8; %handle = TypePointer UniformConstant %Image
      %image = Variable %handle UniformConstant; %takes = TypeFunction %void %handle %wordPointer
      %origin = ConstantNull %ivec2; %black = ConstantNull %vec4`,
    functions: `%publish = Function %void 0 %takes; %to = FunctionParameter %handle
      %word = FunctionParameter %wordPointer; %start = Label; %loaded = Load %Image %to
      ImageWrite %loaded %origin %black ${PUBLISHED_TEXEL} %${Scope.Workgroup}
      Store %word %1 ${PUBLISHED} %${Scope.Workgroup}; Return; FunctionEnd`,
    code: '%first = AccessChain %wordPointer %out %0 %0; %done = FunctionCall %void %publish %image %first',
  });
  const output = new Decoded(compile(words, { target: 'spirv', vulkan: '1.3' }).code);
  expect(operandsOf(output, Spv.ImageWrite, 3)).toEqual([PUBLISHED_TEXEL, Scope.Workgroup]);
  expect(operandsOf(output, Spv.Store, 2)).toEqual([PUBLISHED, Scope.Workgroup]);
});

it('widens the scope of a subgroup for Vulkan 1.0, which has none', () => {
  const source = `#version 450
    #extension GL_KHR_memory_scope_semantics : require
    buffer B { uint n; };
    void main() { atomicAdd(n, 1u, gl_ScopeSubgroup, 0, 0); }`;
  const scopeFor = (vulkan: '1.0' | '1.1') => operandsOf(bothWays(source, { vulkan })[0], Spv.AtomicIAdd, 2)[1];
  expect([scopeFor('1.1'), scopeFor('1.0')]).toEqual([Scope.Subgroup, Scope.Workgroup]);
});
