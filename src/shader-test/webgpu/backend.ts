/** Runs tests on WebGPU, through `tepui/webgpu` and Dawn. */
import { CompileError } from '../../source/diagnostics.js';
import { createProgram } from '../../webgpu/index.js';
import type { Backend, Device, TestProgram } from '../backend.js';
import { refusalOf } from '../refusal.js';
import { openDevice, validated } from './dawn.js';
import { type AnyProgram, WebGpuDevice } from './device.js';

/** OpenGL's limits, by the ends of their names. */
function limitsOf({ limits }: GPUDevice): [RegExp, number][] {
  return [
    [/(VARYING|OUTPUT|INPUT)_COMPONENTS$/, 4 * limits.maxInterStageShaderVariables],
    [/UNIFORM_COMPONENTS$/, limits.maxUniformBufferBindingSize / 16],
    [/UNIFORM_BLOCKS$/, limits.maxUniformBuffersPerShaderStage - 1],
    [/VERTEX_ATTRIBS$/, limits.maxVertexAttributes],
    [/TEXTURE_IMAGE_UNITS$/, limits.maxSamplersPerShaderStage],
    [/VERTEX_(ATOMIC_COUNTER|IMAGE)/, 0],
    [/(STORAGE_BLOCKS|COUNTER_BUFFERS)$/, limits.maxStorageBuffersPerShaderStage],
  ];
}

async function link(gpu: GPUDevice, program: TestProgram, width: number, height: number): Promise<Device> {
  const { stages, defaultVersion, options } = program;
  const settings = { ...options, defaultVersion, flipY: 'position' } as const;
  try {
    return await validated(gpu, () => {
      const linked: AnyProgram = createProgram(gpu, Object.fromEntries(stages), settings);
      return new WebGpuDevice(gpu, linked, width, height);
    });
  } catch (error) {
    throw error instanceof CompileError ? await refusalOf(error, program, 'WebGPU') : error;
  }
}

/** `flags` are Dawn's, such as `backend=null`. */
export async function webgpuBackend(flags: string[] = []): Promise<Backend> {
  const gpu = await openDevice(flags);
  return {
    limit: (name) => limitsOf(gpu).find(([pattern]) => pattern.test(name))?.[1] ?? Infinity,
    link: (program, width, height) => link(gpu, program, width, height),
    dispose: () => gpu.destroy(),
  };
}
