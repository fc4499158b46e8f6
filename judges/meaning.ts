/** What a source means, as drivers see it: the order of operands, the device's limits, linking, and SPIR-V's modes. */
import assert from 'node:assert/strict';
import { RemoteGl } from '../src/shader-test/webgl/remote-gl.js';
import { computeShader } from '../test/front/spirv/assemble.js';
import { OPERAND_ORDERS, shaderOf } from '../test/meaning/operand-orders.js';
import { openDevice, runCompute } from '../test/support/dawn.js';
import { compile, compileProgram } from './packed.js';
import { GL, openGl } from './pictures/gl.js';
import { Score, useLavapipe } from './setup.js';
import { validateSpirv } from './vulkan/spirv-val.js';
import { COVERING, drawWords } from './webgl/draw-words.js';

useLavapipe();
const [mesa, chromium, score] = [openGl(), await RemoteGl.open(), new Score()];

const toEs = (source: string): string => compile(source, { stage: 'fragment', target: 'glsl-es' }).code;
const inChromium = async (fragment: string): Promise<number> =>
  (await drawWords(chromium, fragment, new Uint32Array(1), 1))[0];

function onMesa(fragment: string): number {
  const [texture, framebuffer, pixel] = [0, 0, 0].map(() => new Uint32Array(1));
  mesa.CreateTextures(GL.TEXTURE_2D, 1, texture);
  mesa.TextureStorage2D(texture[0], 1, GL.RGBA8, 1, 1);
  mesa.CreateFramebuffers(1, framebuffer);
  mesa.NamedFramebufferTexture(framebuffer[0], GL.COLOR_ATTACHMENT0, texture[0], 0);
  mesa.BindFramebuffer(GL.FRAMEBUFFER, framebuffer[0]);
  mesa.Viewport(0, 0, 1, 1);
  const program = mesa.CreateProgram();
  for (const [i, stage] of [GL.VERTEX_SHADER, GL.FRAGMENT_SHADER].entries()) {
    const shader = mesa.CreateShader(stage);
    mesa.ShaderSource(shader, 1, [[COVERING, fragment][i]], null);
    mesa.CompileShader(shader);
    mesa.AttachShader(program, shader);
  }
  mesa.LinkProgram(program);
  mesa.UseProgram(program);
  mesa.DrawArrays(GL.TRIANGLE_STRIP, 0, 3);
  mesa.ReadPixels(0, 0, 1, 1, GL.RGBA, GL.UNSIGNED_BYTE, pixel);
  return pixel[0];
}

for (const [expression, inOpenGl, inVulkan] of OPERAND_ORDERS) {
  await score.check(expression, async () => {
    const source = shaderOf(expression);
    const cases = [source, toEs(source), toEs(shaderOf(expression, '450'))];
    const expected = [inOpenGl, inOpenGl, inVulkan];
    assert.deepEqual(cases.map(onMesa), expected);
    for (const [i, code] of cases.entries()) assert.equal(await inChromium(code), expected[i]);
  });
}

await score.check("the limits are the device's", async () => {
  const source = `#version 300 es
    precision highp float; out vec4 c; const int VECTORS = gl_MaxVertexUniformVectors / 64;
    void main() { c = vec4(gl_MaxDrawBuffers, gl_MaxCombinedTextureImageUnits, VECTORS, -gl_MinProgramTexelOffset) / 255.0; }`;
  assert.equal(await inChromium(toEs(source)), await inChromium(source));
  assert.equal(onMesa(toEs(source)), onMesa(source));
});

await score.check('blocks of different precision link, compiled together or apart', async () => {
  const block = 'struct Light { vec4 tint; }; layout(std140) uniform Scene { Light light; float scale; };';
  const vertex = `#version 310 es\n${block} void main() { gl_Position = light.tint * scale; }`;
  const fragment = `#version 310 es\nprecision mediump float; ${block} out vec4 c; void main() { c = light.tint; }`;
  const linked = compileProgram({ vertex, fragment }, { target: 'glsl-es' });
  await chromium.link({ vertex: linked.vertex.code, fragment: linked.fragment.code });
  await chromium.link({
    vertex: compile(vertex, { stage: 'vertex', target: 'glsl-es' }).code,
    fragment: toEs(fragment),
  });
});

await score.check('two ranges of one buffer can be bound, of which the code only reads one', async () => {
  const source = `#version 450
    layout(binding = 0) buffer In { uint i; }; layout(binding = 1) buffer Out { uint o; }; void main() { o = i; }`;
  const device = await openDevice();
  device.pushErrorScope('validation');
  const module = device.createShaderModule({ code: compile(source, { stage: 'compute' }).code });
  const pipeline = device.createComputePipeline({ layout: 'auto', compute: { module } });
  const buffer = device.createBuffer({ size: 512, usage: GPUBufferUsage.STORAGE });
  const entries = [0, 1].map((binding) => ({ binding, resource: { buffer, offset: 256 * binding, size: 4 } }));
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
  pass.dispatchWorkgroups(1);
  pass.end();
  device.queue.submit([encoder.finish()]);
  assert.equal((await device.popErrorScope())?.message, undefined);
});

await score.check(
  'views of one buffer see what each other write, and keep the offsets that they were made with',
  async () => {
    const source = `@group(0) @binding(0) var<storage, read_write> bytes: buffer;
    fn put(p: ptr<storage, buffer, read_write>, at: u32, x: u32) { *bufferView<u32>(p, at) = x; }
    @compute @workgroup_size(1) fn main() {
      var at = 4 * *bufferView<u32>(&bytes, 4);
      let word = bufferView<u32>(&bytes, at);
      let row = bufferView<vec4u>(&bytes, 0);
      at += 4;
      let before = *word;
      row.y = 77;
      let after = *word;
      put(&bytes, 4, 99);
      *bufferView<vec4u>(&bytes, 16) = vec4(before, after, row.y, arrayLength(bufferArrayView<array<u32>>(&bytes, 0, at)));
    }`;
    const device = await openDevice();
    for (const options of [{}, { optimize: false }, { minify: true }]) {
      const { code } = compile(source, { language: 'wgsl', ...options });
      const [words] = await runCompute(device, code, [Uint32Array.of(0, 1, 2, 3, 0, 0, 0, 0)]);
      assert.deepEqual([...words], [0, 99, 2, 3, 1, 77, 99, 2]);
    }
  },
);

const withMode = (annotations: string): Uint32Array =>
  computeShader({
    annotations,
    code: '%x = Bitcast %float %a; %y = FMul %float %x %x; %bits = Bitcast %uint %y; out 0 %bits',
  });

const FOR_SPIRV: [
  name: string,
  source: string | Uint32Array,
  stage: 'compute' | 'vertex' | 'geometry' | 'tess_control',
][] = [
  [
    'float controls',
    withMode('ExecutionMode %main DenormPreserve 32; ExecutionMode %main RoundingModeRTZ 16'),
    'compute',
  ],
  ['a default for fast math', withMode('ExecutionModeId %main FPFastMathDefault %float %0'), 'compute'],
  [
    'reconvergence',
    `#version 460
    #extension GL_EXT_maximal_reconvergence : require
    #extension GL_EXT_subgroup_uniform_control_flow : require
    layout(binding = 0) buffer B { uint t[]; };
    uint find(uint x) { for (uint i = 0u; i < x; i++) { if (t[i] == x) return i; if (t[i] == 0u) continue; t[i]++; } return 0u; }
    void main() [[maximally_reconverges, subgroup_uniform_control_flow]] {
      switch (t[0]) { case 0u: t[1] = find(t[2]); case 1u: if (t[3] > 0u) break; default: t[4] = 1u; }
    }`,
    'compute',
  ],
  [
    'a captured position',
    `#version 440
    layout(xfb_buffer = 0) out gl_PerVertex { layout(xfb_offset = 0) vec4 gl_Position; };
    in vec4 p; out vec4 v; void main() { v = gl_Position = p; }`,
    'vertex',
  ],
  [
    'positions that a geometry shader maps back',
    `#version 330
    layout(lines) in; layout(points, max_vertices = 2) out;
    void main() { for (int i = 0; i < 2; i++) { gl_Position = gl_in[i].gl_Position; EmitVertex(); } }`,
    'geometry',
  ],
  [
    'positions that a control shader maps back',
    `#version 400
    layout(vertices = 3) out;
    void main() { gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position; }`,
    'tess_control',
  ],
];

for (const vulkan of ['1.1', '1.3'] as const) {
  await score.check(`spirv-val takes the modes and the mapped positions for Vulkan ${vulkan}`, () => {
    const modules = FOR_SPIRV.map(
      ([name, source, stage]) => [name, compile(source, { stage, target: 'spirv', vulkan }).code] as const,
    );
    assert.deepEqual([...validateSpirv(new Map(modules), vulkan)], []);
  });
}

await chromium.close();
score.finish('meaning');
