/** Which level of a mipmapped depth texture each lookup reads: as WGSL on Dawn, and as GLSL ES in Chromium. */
import assert from 'node:assert/strict';
import { DEFAULT_SAMPLER, type Level } from '../src/cpu/texture.js';
import { GL, RemoteGl } from '../src/shader-test/webgl/remote-gl.js';
import { bindTexture } from '../src/shader-test/webgl/textures.js';
import { openDevice } from '../test/support/dawn.js';
import {
  COMPARISONS,
  compares,
  depthAt,
  EXACT_COMPARISONS,
  LEVELS,
  type Lookup,
  PLAIN_READS,
  type Shape,
  shaderFor,
  sizeOf,
} from '../test/support/depth-lookups.js';
import { compileProgram } from './packed.js';
import { Score, useLavapipe } from './setup.js';

const vertex = `#version 450
  void main() { gl_Position = vec4(vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4.0 - 1.0, 0, 1); }`;

const VIEWS = { '2D': '2d', '2DArray': '2d-array', Cube: 'cube' } as const;

useLavapipe();
const device = await openDevice([]);
const gl = await RemoteGl.open();
const score = new Score();

/** A depth texture of this format can be filled only by clearing it. */
function clearedLevels(encoder: GPUCommandEncoder, shape: Shape): GPUTextureView {
  const { width, height, depth } = sizeOf(shape);
  const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.RENDER_ATTACHMENT;
  const texture = device.createTexture({
    size: [width, height, depth],
    mipLevelCount: LEVELS,
    format: 'depth32float',
    usage,
  });
  for (let baseMipLevel = 0; baseMipLevel < LEVELS; baseMipLevel++) {
    for (let baseArrayLayer = 0; baseArrayLayer < depth; baseArrayLayer++) {
      const view = texture.createView({ dimension: '2d', baseMipLevel, mipLevelCount: 1, baseArrayLayer });
      const clear = {
        view,
        depthClearValue: depthAt(baseMipLevel),
        depthLoadOp: 'clear',
        depthStoreOp: 'store',
      } as const;
      encoder.beginRenderPass({ colorAttachments: [], depthStencilAttachment: clear }).end();
    }
  }
  return texture.createView({ dimension: VIEWS[shape] });
}

async function levelOnDawn(lookup: Lookup): Promise<number> {
  device.pushErrorScope('validation');
  const stages = compileProgram({ vertex, fragment: shaderFor(lookup) });
  const format = 'rgba8unorm';
  const pipeline = device.createRenderPipeline({
    layout: 'auto',
    vertex: { module: device.createShaderModule({ code: stages.vertex.code }) },
    fragment: { module: device.createShaderModule({ code: stages.fragment.code }), targets: [{ format }] },
  });
  const encoder = device.createCommandEncoder();
  const resources = [
    clearedLevels(encoder, lookup[0]),
    device.createSampler({ compare: 'less' }),
    device.createSampler(),
  ];
  const entries = resources.slice(0, compares(lookup) ? 2 : 3).map((resource, binding) => ({ binding, resource }));
  const texture = device.createTexture({
    size: [1, 1],
    format,
    usage: GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC,
  });
  const pass = encoder.beginRenderPass({
    colorAttachments: [{ view: texture.createView(), loadOp: 'clear', storeOp: 'store' }],
  });
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
  pass.draw(3);
  pass.end();
  const buffer = device.createBuffer({ size: 4, usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ });
  encoder.copyTextureToBuffer({ texture }, { buffer }, [1, 1]);
  device.queue.submit([encoder.finish()]);
  assert.equal((await device.popErrorScope())?.message, undefined);
  await buffer.mapAsync(GPUMapMode.READ);
  return new Uint8Array(buffer.getMappedRange())[0];
}

async function levelInChromium(lookup: Lookup): Promise<number> {
  const stages = compileProgram({ vertex, fragment: shaderFor(lookup) }, { target: 'glsl-es' });
  gl.reset();
  const program = await gl.link({ vertex: stages.vertex.code, fragment: stages.fragment.code });
  gl.openWindow(1, 1, ['RGBA8']);
  const levels = Array.from({ length: LEVELS }, (_, level): Level => {
    const size = sizeOf(lookup[0], level);
    return { ...size, data: new Uint8Array(4 * size.width * size.height * size.depth).fill(255 * depthAt(level)) };
  });
  const sampler = program.uniforms.find(({ type }) => type.includes('SHADOW'));
  assert(sampler);
  bindTexture(gl, 0, sampler, levels, { ...DEFAULT_SAMPLER, mipmapFilter: 'nearest', compare: 'less' });
  gl.call('drawArrays', GL('TRIANGLES'), 0, 3);
  return new Uint8Array(await gl.readPixels(1, 1))[0];
}

try {
  for (const lookup of [...PLAIN_READS, ...COMPARISONS, ...EXACT_COMPARISONS]) {
    const [shape, call, level] = lookup;
    await score.check(`${shape} ${call} on Dawn`, async () =>
      assert.equal(await levelOnDawn(lookup), COMPARISONS.includes(lookup) ? 0 : level),
    );
    if (compares(lookup))
      await score.check(`${shape} ${call} in Chromium`, async () => assert.equal(await levelInChromium(lookup), level));
  }
} finally {
  await gl.close();
  device.destroy();
}
score.finish('depth levels');
