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

export interface DawnDispatch {
  code: string;
  entryPoint?: string;
  constants?: Record<string, number>;
  workgroups: readonly number[];
  /** A buffer without a `binding` is not bound. */
  buffers: readonly { group: number; binding: number | undefined; bytes: ArrayBufferView }[];
}

/** Runs a compute pipeline with an automatic layout, and gives what the buffers then hold. */
export async function dispatchOnDawn(device: GPUDevice, dispatch: DawnDispatch): Promise<Uint8Array[]> {
  const { code, entryPoint, constants, workgroups } = dispatch;
  device.pushErrorScope('validation');
  const module = device.createShaderModule({ code });
  const pipeline = device.createComputePipeline({ layout: 'auto', compute: { module, entryPoint, constants } });
  const { STORAGE, UNIFORM, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
  const groups = new Map<number, GPUBindGroupEntry[]>();
  const buffers = dispatch.buffers.map(({ group, binding, bytes }) => {
    const buffer = device.createBuffer({ size: bytes.byteLength, usage: STORAGE | UNIFORM | COPY_SRC | COPY_DST });
    device.queue.writeBuffer(buffer, 0, bytes);
    if (binding !== undefined) groups.set(group, [...(groups.get(group) ?? []), { binding, resource: { buffer } }]);
    return buffer;
  });
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  for (const [group, entries] of groups)
    pass.setBindGroup(group, device.createBindGroup({ layout: pipeline.getBindGroupLayout(group), entries }));
  pass.dispatchWorkgroups(workgroups[0], workgroups[1], workgroups[2]);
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
  const results = copies.map((copy) => new Uint8Array(copy.getMappedRange().slice(0)));
  for (const buffer of [...buffers, ...copies]) buffer.destroy();
  return results;
}

/** Dispatches a row of workgroups with storage buffers at bindings 0, 1, … of group 0, and gives what they then hold. */
export async function runCompute(
  device: GPUDevice,
  code: string,
  contents: Uint32Array[],
  groups = 1,
): Promise<Uint32Array[]> {
  const buffers = contents.map((bytes, i) => ({
    group: 0,
    binding: code.includes(`@binding(${i})`) ? i : undefined,
    bytes,
  }));
  const results = await dispatchOnDawn(device, { code, workgroups: [groups], buffers });
  return results.map(({ buffer }) => new Uint32Array(buffer));
}
