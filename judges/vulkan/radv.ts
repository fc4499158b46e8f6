/** How many machine instructions Mesa's driver for AMD makes of a compute shader. It compiles without a GPU. */
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Reflection } from '../../src/index.js';
import { compile } from '../packed.js';

const DRIVER = '/usr/share/vulkan/icd.d/radeon_icd.x86_64.json';

/** A `VkDescriptorType`. */
function descriptorType(binding: Reflection['bindings'][number]): number {
  if (binding.kind === 'sampler') return 0;
  if (binding.kind === 'texture') return binding.type.includes('sampler') ? 1 : 2;
  if (binding.kind === 'storage-texture') return 3;
  return binding.buffer.type === 'uniform' ? 6 : 7;
}

/** Builds the counter in `folder`. It gives undefined for a module that the driver does not take within `seconds`. */
export function radv(folder: string): (code: Uint8Array, seconds: number) => number | undefined {
  if (!existsSync(DRIVER)) throw new Error(`${DRIVER} is missing: run judges/install.sh`);
  const program = join(folder, 'count-instructions');
  execFileSync('gcc', ['judges/vulkan/count-instructions.c', '-o', program, '-lvulkan']);
  const env = {
    VK_ICD_FILENAMES: DRIVER,
    RADV_FORCE_FAMILY: 'navi21',
    RADV_DEBUG: 'nocache',
    MESA_SHADER_CACHE_DISABLE: 'true',
    XDG_RUNTIME_DIR: folder,
  };
  return (code, seconds) => {
    const { bindings, entryPoint } = compile(code, { target: 'spirv', stage: 'compute', optimize: false }).reflection;
    const layout = bindings
      .filter(({ kind, used }) => used && kind !== 'push-constants')
      .flatMap((binding) => [binding.group, binding.binding, descriptorType(binding), binding.count || 1]);
    const { status, stdout } = spawnSync(program, [entryPoint, ...layout.map(String)], {
      input: code,
      env,
      timeout: 1000 * seconds,
    });
    return status === 0 ? Number(stdout) : undefined;
  };
}
