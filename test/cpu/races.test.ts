import { describe, expect, it } from 'vitest';
import { type Bindings, type LoadOptions, loadShader, type ShaderError } from '../../src/cpu/index.js';
import { compile, type Diagnostic } from '../../src/index.js';
import { tepui } from '../cli/call.js';

/** Runs three workgroups of eight, in subgroups of four. */
async function errors(
  source: string | Uint32Array,
  options: LoadOptions = {},
  given?: Bindings,
): Promise<Diagnostic[]> {
  const shader = loadShader(source, { stage: 'compute', check: true, subgroupSize: 4, ...options });
  const bindings = given ?? { buffers: { 0: new Uint32Array(64) } };
  try {
    // A second dispatch does not race with the first.
    for (const _ of [0, 1]) await shader.dispatch([3], bindings);
    return [];
  } catch (error) {
    if (!(error as ShaderError).diagnostics) throw error;
    return (error as ShaderError).diagnostics;
  }
}

/** The body starts on line 7. `i` is the index in the workgroup `w`, and `g` that in the dispatch. */
const glsl = (body: string, head = ''): string => `#version 450
#extension GL_KHR_shader_subgroup_arithmetic : enable
#extension GL_KHR_memory_scope_semantics : enable
#extension GL_EXT_shader_explicit_arithmetic_types : enable
${head}
layout(local_size_x = 8) in; layout(binding = 0) coherent buffer B { uint n, o[]; }; shared uint t[8], c; shared uvec4 v;
void main() { uint i = gl_LocalInvocationIndex, w = gl_WorkGroupID.x, g = gl_GlobalInvocationID.x; ${body} }`;

const wgsl = (body: string): string => `enable subgroups;
struct B { n: atomic<u32>, o: array<u32> } @group(0) @binding(0) var<storage, read_write> b: B;
struct S { a: vec2u, z: u32 } var<workgroup> t: array<u32, 8>; var<workgroup> s: array<S, 8>;
fn put(p: ptr<workgroup, u32>) { *p = 1; }
@compute @workgroup_size(8)
fn main(@builtin(local_invocation_index) i: u32, @builtin(global_invocation_id) id: vec3u) { let g = id.x; ${body} }`;

const RELEASE = 'gl_StorageSemanticsBuffer, gl_SemanticsRelease';
const ACQUIRE = 'gl_StorageSemanticsBuffer, gl_SemanticsAcquire';
const VULKAN = '#pragma use_vulkan_memory_model';

/** Each shader is correct, and has a race without any one of its parts in «guillemets», or with what follows a ¦ there. */
const SYNCHRONIZED: Record<string, string> = {
  'a read after a write': glsl('t[i] = i; «barrier();» o[g] = t[7 - i];'),
  'a write after a read': glsl('t[i] = i; barrier(); o[g] = t[7 - i]; «barrier();» t[i] = 0;'),
  'a write after many reads': glsl('if (i == 7) c = 1; barrier(); o[g] = c; «barrier();» if (i == 7) c = 2;'),
  'a write after a write': glsl('t[i] = 1; «barrier();» t[7 - i] = 2;'),
  'a fence is no barrier': glsl('t[i] = i; memoryBarrierShared(); «barrier();» o[g] = t[7 - i];'),
  'a reduction': glsl('t[i] = i; for (uint s = 4; s > 0; s /= 2) { «barrier();» if (i < s) t[i] += t[i + s]; }'),
  'a buffer': glsl('o[g] = 1; «memoryBarrierBuffer();» «barrier();» t[i] = o[g ^ 1];'),
  'a fence by the writer alone': glsl('if (i == 0) { o[w] = 1; «memoryBarrier();» } barrier(); t[i] = o[w];'),
  'a read of a buffer needs no fence': glsl('t[i] = o[g ^ 1]; «barrier();» o[g] = 1;'),
  'workgroups that overlap': glsl('o[«g¦i»] = 1;'),
  'a read by an earlier workgroup': glsl('t[i] = o[«g¦16»]; barrier(); if (w == 2) o[g] = 1;'),
  'components of a vector': glsl('if (i < 2) v[i] = 1; if (i == 0) o[g] = v.«x¦y»;'),
  'components in a buffer': glsl(
    'if (i == 0) q[w].xy += 1; if (i == 1) q[w].«zw¦yz» += 1;',
    'layout(binding = 0) buffer Q { uvec4 q[]; };',
  ),
  'bytes of a word': glsl('b[«g¦g / 2»] = uint8_t(1);', 'layout(binding = 0) buffer Bytes { uint8_t b[]; };'),
  'two views of a buffer': glsl('o[g] = 1; t[i] = u[g«+ 1»];', 'layout(binding = 0) readonly buffer U { uint u[]; };'),
  'a histogram': glsl('t[i] = 0; «barrier();» atomicAdd(t[i / 2], 1); «barrier();» atomicAdd(o[i], t[i]);'),
  'a count that is read by the last to add': glsl(
    'if (i == 7) c = 0; barrier(); atomicAdd(c, 1); if (i == «7¦6») o[g] = c;',
  ),
  'a subgroup': glsl('t[i] = i; «subgroupBarrier();» o[g] = t[i ^ «3¦4»];'),
  'a read by another subgroup': glsl('t[i] = 0; barrier(); o[g] = t[«i | 3¦7»]; subgroupBarrier(); t[i] = 1;'),
  'a subgroup operation ends reads': glsl('t[i] = i; barrier(); t[i] = «subgroupAdd»(t[i ^ 1]);'),
  'the last workgroup to finish': glsl(`o[g] = 1; «memoryBarrierBuffer();» «barrier();»
    if (i == 0) c = atomicAdd(n, 1); barrier();
    if (c == 2) { t[i] = o[i] + o[8 + i]; if (i == 0) n = 0; }`),
  'a chain of workgroups': glsl(
    `if (i == 0) { while (atomicOr(n, 0) % 3 != w); o[0] += 1; «memoryBarrier();» atomicAdd(n, 1); }`,
  ),
  'a lock within a workgroup': glsl(`if (i == 0) c = t[0] = 0; barrier();
    for (bool done = false; !done; ) if (atomicCompSwap(c, 0, 1) == 0) {
      t[0]++; done = true; «memoryBarrierShared();» atomicExchange(c, 0); }`),
  'a volatile flag': glsl(
    'if (i == 0) { if (w > 0) while (flags[w - 1] == 0); o[9]++; «memoryBarrierBuffer();» flags[w] = 1; }',
    'layout(binding = 0) «volatile» buffer F { uint flags[4]; };',
  ),
  'release and acquire': glsl(
    `if (i == 0) { atomicLoad(n, gl_ScopeDevice, «${ACQUIRE}¦0, 0»); o[0]++;
      atomicStore(n, w, «gl_ScopeDevice¦gl_ScopeWorkgroup», «${RELEASE}¦0, 0»); }`,
    VULKAN,
  ),
  'WGSL: workgroup memory': wgsl('t[i] = 1; «workgroupBarrier();¦storageBarrier();» b.o[g] = t[7 - i];'),
  'WGSL: storage': wgsl('b.o[g] = 1; «storageBarrier();¦workgroupBarrier();» t[i] = b.o[g ^ 1];'),
  'WGSL: a uniform load': wgsl('if (i == 0) { t[0] = 1; } b.o[g] = «workgroupUniformLoad(&t[0])¦t[0]»; t[i] = 2;'),
  'WGSL: a pointer parameter': wgsl('put(&t[«i¦i / 2»]);'),
  'WGSL: members': wgsl('s[i].z = 1; b.o[g] = s[7 - i].«a.y¦z»;'),
  'WGSL: atomics do not order workgroups': wgsl('b.o[g] = 1; storageBarrier(); atomicAdd(&b.n, 1); t[i] = b.o[«g¦i»];'),
};

/** Keeps each marked part but the one that is numbered `broken`. */
function variant(source: string, broken = -1): string {
  let count = 0;
  return source.replace(/«([^¦»]*)¦?([^»]*)»/g, (_, right, wrong) => (count++ === broken ? wrong : right));
}

describe('data races', () => {
  it.each(Object.entries(SYNCHRONIZED))('%s', async (_, source) => {
    expect(await errors(variant(source))).toEqual([]);
    for (let i = 0; i < source.split('«').length - 1; i++) {
      const messages = (await errors(variant(source, i))).map(({ message }) => message);
      expect(messages, `without part ${i}`).toContainEqual(expect.stringMatching(/^a data race/));
    }
  });

  it('names both lines and both invocations, once for each pair of lines', async () => {
    const source = glsl('\nt[i] = i;\no[g] = t[7 - i] + t[i ^ 1];');
    const { stderr, status } = await tepui('run a.comp --check --groups 2 --buffer B=zeros:16', { 'a.comp': source });
    expect(status).toBe(1);
    expect((await tepui('run a.comp --check --no-races --buffer B=zeros:8', { 'a.comp': source })).status).toBe(0);
    expect(stderr).toMatchInlineSnapshot(`
      "a.comp:9:9: error: a data race on 't[7]': invocation (0, 0, 0) reads it here, and invocation (7, 0, 0) writes it on line 8
      o[g] = t[7 - i] + t[i ^ 1]; }
              ^ put barrier() between the two
      a.comp:8:6: note: invocation (7, 0, 0) writes it here
      t[i] = i;
           ^
      "
    `);
  });

  it.each([
    [glsl('o[i] = 1;'), 'invocation (8, 0, 0) writes it here, and invocation (0, 0, 0) writes', 'let one invocation'],
    [glsl('o[g] = o[0];'), "'o[0]': invocation (0, 0, 0) writes it here, and invocation (7, 0, 0) reads", 'put'],
    [
      glsl('o[g] = 1; barrier(); t[i] = o[g ^ 1];'),
      "'o[1]'",
      'does not order buffer memory: use memoryBarrierBuffer()',
    ],
    [wgsl('b.o[g + 8] = b.o[g];'), "'b.o[8]'", 'no barrier orders two workgroups'],
  ])('says how to mend race %#', async (source, message, hint) => {
    expect((await errors(source))[0]).toMatchObject({
      message: expect.stringContaining(message),
      hint: expect.stringContaining(hint),
    });
  });

  it('finds races in SPIR-V, in an image, and between two bindings of one array', async () => {
    const { code } = compile(glsl('t[i] = i; o[g] = t[7 - i];'), { stage: 'compute', target: 'spirv' });
    expect((await errors(code))[0].message).toMatch(/^a data race.* writes it at word \d+$/);

    const image = glsl(
      'imageStore(m, ivec2(g, 0), uvec4(1)); «memoryBarrierImage();» barrier(); imageAtomicAdd(m, ivec2(g ^ 1, 0), 1);',
      'layout(binding = 1, r32ui) uniform uimage2D m;',
    );
    const textures = { m: { width: 24, data: new Uint32Array(24) } };
    expect(await errors(variant(image), {}, { textures })).toEqual([]);
    expect((await errors(variant(image, 0), {}, { textures }))[0].message).toContain("race on 'm[(1, 0)]'");

    const shift = glsl('o[g] = u[g];', 'layout(binding = 1) readonly buffer U { uint u[]; };');
    const words = new Uint32Array(64);
    expect(await errors(shift, {}, { buffers: { 0: words, 1: words.subarray(32) } })).toEqual([]);
    expect(await errors(shift, {}, { buffers: { 0: words, 1: words } })).toHaveLength(1);
  });
});
