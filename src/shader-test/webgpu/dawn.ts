/** WebGPU outside a browser: the runtime's own, as Deno has one, or else Dawn from the optional package `webgpu`. */
import { OptionError } from '../../driver/options.js';
import { Failure } from '../verdict.js';

/** Dawn aborts the process if an instance is collected while its devices live. */
const instances: GPU[] = [];

/** Loads Dawn, whose classes and flags become globals. */
async function loadDawn(flags: string[]): Promise<GPU> {
  const { create, globals } = await import('webgpu').catch((error: Error) => {
    const reason = error.message.split('\n')[0];
    throw new OptionError(`the webgpu backend needs the package webgpu: run npm install --save-dev webgpu\n${reason}`);
  });
  Object.assign(globalThis, globals);
  const gpu = create(flags);
  instances.push(gpu);
  return gpu;
}

/** A device with every feature and the adapter's own limits. `flags` are for Dawn. */
export async function openDevice(flags: string[] = []): Promise<GPUDevice> {
  const gpu = globalThis.navigator?.gpu ?? (await loadDawn(flags));
  const adapter = await gpu.requestAdapter();
  if (!adapter) {
    throw new OptionError(
      "WebGPU finds no adapter: install a GPU driver, or Mesa's lavapipe and name its ICD file in VK_ICD_FILENAMES",
    );
  }
  const requiredLimits: Record<string, number> = {};
  for (const name in adapter.limits) {
    if (name.startsWith('max')) requiredLimits[name] = adapter.limits[name as 'maxBindGroups'];
  }
  return adapter.requestDevice({ requiredFeatures: [...adapter.features] as GPUFeatureName[], requiredLimits });
}

/** Runs `work` in error scopes and throws any error as a `Failure`, since WebGPU only reports errors asynchronously. */
export async function validated<T>(device: GPUDevice, work: () => T): Promise<T> {
  const filters = ['out-of-memory', 'internal', 'validation'] as const;
  for (const filter of filters) device.pushErrorScope(filter);
  let result: T;
  let error: GPUError | null | undefined;
  try {
    result = work();
  } finally {
    error = (await Promise.all(filters.map(() => device.popErrorScope()))).find(Boolean);
  }
  if (error) throw new Failure(`WebGPU reports: ${error.message.trim()}`);
  return result;
}

export function bufferWith(device: GPUDevice, bytes: ArrayBufferView, usage: number): GPUBuffer {
  const buffer = device.createBuffer({ size: 4 * Math.ceil(bytes.byteLength / 4), usage, mappedAtCreation: true });
  new Uint8Array(buffer.getMappedRange()).set(new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength));
  buffer.unmap();
  return buffer;
}

/** Runs what `encode` records. */
export function submit(device: GPUDevice, encode: (encoder: GPUCommandEncoder) => void): void {
  const encoder = device.createCommandEncoder();
  encode(encoder);
  device.queue.submit([encoder.finish()]);
}

async function readBack(
  device: GPUDevice,
  size: number,
  copyTo: (encoder: GPUCommandEncoder, buffer: GPUBuffer) => void,
): Promise<Uint8Array<ArrayBuffer>> {
  const buffer = device.createBuffer({ size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
  try {
    await validated(device, () => submit(device, (encoder) => copyTo(encoder, buffer)));
    await buffer.mapAsync(GPUMapMode.READ);
    return new Uint8Array(buffer.getMappedRange().slice(0));
  } finally {
    buffer.destroy();
  }
}

export function readBuffer(device: GPUDevice, source: GPUBuffer): Promise<Uint8Array<ArrayBuffer>> {
  const { size } = source;
  return readBack(device, size, (encoder, buffer) => encoder.copyBufferToBuffer(source, 0, buffer, 0, size));
}

/** Reads a texture's rows in order, with no padding between them. */
export async function readTexture(
  device: GPUDevice,
  texture: GPUTexture,
  bytesPerTexel: number,
): Promise<Uint8Array<ArrayBuffer>> {
  const { width, height } = texture;
  const rowLength = width * bytesPerTexel;
  const bytesPerRow = 256 * Math.ceil(rowLength / 256);
  const bytes = await readBack(device, bytesPerRow * height, (encoder, buffer) =>
    encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow }, [width, height]),
  );
  for (let y = 1; y < height; y++) bytes.copyWithin(y * rowLength, y * bytesPerRow, y * bytesPerRow + rowLength);
  return bytes.subarray(0, rowLength * height);
}
