/** The ways that a recorded dispatch goes through tepui and then runs. Each driver is opened when it is first needed. */
import type { Reflection } from '../../src/index.js';
import { dispatchOnDawn, openDevice } from '../../test/support/dawn.js';
import { compile, loadShader } from '../packed.js';
import { useLavapipe } from '../setup.js';
import { VulkanProcess } from '../vulkan/run-compute.js';
import { inputsOf, type Recorded } from './dispatches.js';

/** Gives the contents of the buffers after the dispatch. */
export type Way = (recorded: Recorded) => Promise<Uint8Array[]>;

// LLVM's optimizer takes most of Mesa's time, and a cache of shaders that run once only fills the disk.
process.env.GALLIVM_PERF = 'nopt';
process.env.MESA_SHADER_CACHE_DISABLE = 'true';
useLavapipe();

const open: { dawn?: GPUDevice; vulkan?: VulkanProcess } = {};

function onCpu(engine: 'interpreter' | 'simd', optimize = true): Way {
  return async (recorded) => {
    const { code, entryPoint, constants: specialization, workgroups } = recorded;
    const contents = inputsOf(recorded);
    const buffers = Object.fromEntries(recorded.buffers.map((one, i) => [`${one.group}:${one.binding}`, contents[i]]));
    const shader = loadShader(code, { language: 'wgsl', entryPoint, specialization, engine, optimize, threads: 1 });
    await shader.dispatch(workgroups, { buffers });
    return contents;
  };
}

/** The application is unchanged: it names the entry point and the overrides, and binds what an automatic layout has. */
async function onDawn(code: string, recorded: Recorded): Promise<Uint8Array[]> {
  open.dawn ??= await openDevice();
  const { entryPoint, constants, workgroups } = recorded;
  const contents = inputsOf(recorded);
  const buffers = recorded.buffers.map(({ group, binding }, i) => ({ group, binding, bytes: contents[i] }));
  return dispatchOnDawn(open.dawn, { code, entryPoint, constants, workgroups, buffers });
}

const lavapipe: Way = async (recorded) => {
  const { entryPoint, constants: specialization, workgroups } = recorded;
  const { code, reflection } = compile(recorded.code, {
    language: 'wgsl',
    target: 'spirv',
    entryPoint,
    specialization,
  });
  const buffers = inputsOf(recorded).map(({ buffer }, i) => {
    const { group: set, binding } = recorded.buffers[i];
    return {
      set,
      binding,
      isUniform: isUniform(reflection, set, binding),
      isResult: true,
      words: new Uint32Array(buffer),
    };
  });
  open.vulkan ??= new VulkanProcess();
  let words = await open.vulkan.dispatch({
    code,
    entryPoint: reflection.entryPoint,
    constants: [],
    workgroups,
    buffers,
  });
  return buffers.map(({ words: { length } }) => {
    const own = words.slice(0, length);
    words = words.subarray(length);
    return new Uint8Array(own.buffer);
  });
};

function isUniform({ bindings }: Reflection, group: number, binding: number): boolean {
  return bindings.some(
    (one) => one.group === group && one.binding === binding && 'buffer' in one && one.buffer.type === 'uniform',
  );
}

export const WAYS: Record<string, Way> = {
  interpreter: onCpu('interpreter'),
  simd: onCpu('simd'),
  dawn: async (recorded) => onDawn(compile(recorded.code, { language: 'wgsl', minify: true }).code, recorded),
  lavapipe,
  unoptimized: onCpu('interpreter', false),
  /** The source as it is, in which tepui has no part. It tells a fault of the driver from one of tepui. */
  source: (recorded) => onDawn(recorded.code, recorded),
};

export function closeDrivers(): void {
  open.vulkan?.close();
}
