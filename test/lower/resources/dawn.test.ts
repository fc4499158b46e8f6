import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { WGSL_BACKEND } from '../../../src/back/wgsl/index.js';
import { F32 } from '../../../src/ir/types.js';
import { lowerModules } from '../../link/lowered.js';
import { openDevice, wgslErrors } from '../../support/dawn.js';
import { type Copy, copies, copyShader } from './random-blocks.js';

const device = await openDevice();

function compiled(
  copy: Copy,
  optimize: boolean,
): ReturnType<typeof copyShader> & { code: string; entries: GPUBindGroupLayoutEntry[] } {
  const shader = copyShader(copy);
  const [{ bindings }] = lowerModules([shader.module], { optimize }).reflections;
  const entries = bindings
    .toSorted((a, b) => b.name.localeCompare(a.name))
    .map((entry) => ({ ...entry, visibility: GPUShaderStage.COMPUTE }) as GPUBindGroupLayoutEntry);
  return { ...shader, code: WGSL_BACKEND.print(shader.module), entries };
}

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

describe('blocks of any layout', () => {
  it('are valid WGSL', async () => {
    for (const [i, copy] of fc.sample(copies(), { seed: 2, numRuns: 100 }).entries()) {
      expect(await wgslErrors(compiled(copy, i % 2 === 0).code)).toEqual([]);
    }
  });

  it.skipIf(!device)('have every byte in its place on a GPU', async () => {
    const gpu = device as GPUDevice;
    for (const [i, copy] of fc
      .sample(gpu.features.has('shader-f16') ? copies() : copies([F32]), { seed: 3, numRuns: 40 })
      .entries()) {
      const shader = compiled(copy, i % 2 === 0);
      expect(await run(gpu, shader)).toEqual(shader.expected);
    }
  });
});
