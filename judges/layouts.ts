/**
 * Random blocks in every layout, copied by a shader on Dawn: each byte must end up where GLSL has it. The shaders are IR,
 * so this judge looks inside and uses src/.
 */
import assert from 'node:assert/strict';
import fc from 'fast-check';
import { compiled } from '../test/lower/resources/compiled-blocks.js';
import { copies } from '../test/lower/resources/random-blocks.js';
import { openDevice } from '../test/support/dawn.js';
import { Score, useLavapipe } from './setup.js';
import { nagaErrors } from './wgsl/validate.js';

/** The layout comes from reflection, and the buffers are no larger than the source's layouts need. */
async function run(
  gpu: GPUDevice,
  { code, entries, source, expected }: ReturnType<typeof compiled>,
): Promise<Uint8Array> {
  const { UNIFORM, STORAGE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
  const buffers = [source, new Uint8Array(expected.length).fill(0x55)].map((bytes) => {
    const buffer = gpu.createBuffer({ size: bytes.length, usage: UNIFORM | STORAGE | COPY_SRC | COPY_DST });
    gpu.queue.writeBuffer(buffer, 0, bytes);
    return buffer;
  });
  const layout = gpu.createBindGroupLayout({ entries });
  const encoder = gpu.createCommandEncoder();
  const pass = encoder.beginComputePass();
  const compute = { module: gpu.createShaderModule({ code }) };
  pass.setPipeline(
    gpu.createComputePipeline({ layout: gpu.createPipelineLayout({ bindGroupLayouts: [layout] }), compute }),
  );
  const resources = entries.map(({ binding }, i) => ({ binding, resource: { buffer: buffers[i] } }));
  pass.setBindGroup(0, gpu.createBindGroup({ layout, entries: resources }));
  pass.dispatchWorkgroups(1);
  pass.end();
  const result = gpu.createBuffer({ size: expected.length, usage: MAP_READ | COPY_DST });
  encoder.copyBufferToBuffer(buffers[1], 0, result, 0, result.size);
  gpu.queue.submit([encoder.finish()]);
  await result.mapAsync(GPUMapMode.READ);
  return new Uint8Array(result.getMappedRange());
}

useLavapipe();
const device = await openDevice();
const score = new Score();
for (const [i, copy] of fc
  .sample(copies(), { seed: 3, numRuns: process.argv.includes('--slice') ? 40 : 400 })
  .entries()) {
  await score.check(`block ${i}`, async () => {
    const shader = compiled(copy, i % 2 === 0);
    assert.deepEqual(nagaErrors(shader.code), []);
    assert.deepEqual(await run(device, shader), shader.expected);
  });
}
score.finish('layouts');
