/** WebGPU in Node, through Dawn. Validation needs no driver; running shaders needs a Vulkan one. */
import { openDevice } from '../../src/shader-test/webgpu/dawn.js';

export { openDevice };

let validator: Promise<GPUDevice> | undefined;

/** Dawn's errors for a module, each with its line. None means valid. */
export async function wgslErrors(code: string): Promise<string[]> {
  validator ??= openDevice(['backend=null']);
  const device = await validator;
  device.pushErrorScope('validation');
  const { messages } = await device.createShaderModule({ code }).getCompilationInfo();
  await device.popErrorScope();
  const lines = code.split('\n');
  return messages
    .filter(({ type }) => type === 'error')
    .map(({ message, lineNum }) => `${lineNum}: ${message}\n    ${lines[lineNum - 1]?.trim()}`);
}

/** Dispatches a row of workgroups with storage buffers at bindings 0, 1, … of group 0, and gives what they then hold. */
export async function runCompute(
  device: GPUDevice,
  code: string,
  contents: Uint32Array[],
  groups = 1,
): Promise<Uint32Array[]> {
  device.pushErrorScope('validation');
  const module = device.createShaderModule({ code });
  const pipeline = device.createComputePipeline({ layout: 'auto', compute: { module } });
  const { STORAGE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
  const buffers = contents.map((words) => {
    const buffer = device.createBuffer({ size: words.byteLength, usage: STORAGE | COPY_SRC | COPY_DST });
    device.queue.writeBuffer(buffer, 0, words);
    return buffer;
  });
  const entries = buffers
    .map((buffer, binding) => ({ binding, resource: { buffer } }))
    .filter(({ binding }) => code.includes(`@binding(${binding})`));
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  if (entries.length > 0)
    pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
  pass.dispatchWorkgroups(groups);
  pass.end();
  const copies = buffers.map((buffer) => {
    const copy = device.createBuffer({ size: buffer.size, usage: MAP_READ | COPY_DST });
    encoder.copyBufferToBuffer(buffer, 0, copy, 0, buffer.size);
    return copy;
  });
  device.queue.submit([encoder.finish()]);
  const error = await device.popErrorScope();
  if (error) throw new Error(error.message);
  await Promise.all(copies.map((copy) => copy.mapAsync(GPUMapMode.READ)));
  const results = copies.map((copy) => new Uint32Array(copy.getMappedRange().slice(0)));
  for (const buffer of [...buffers, ...copies]) buffer.destroy();
  return results;
}
