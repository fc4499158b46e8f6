import { createContext } from '../../../src/driver/options.js';
import { WGSL_TARGET } from '../../../src/targets/wgsl/index.js';
import { lowerModules } from '../../link/lowered.js';
import { type Copy, copyShader } from './random-blocks.js';

/** `GPUShaderStage.COMPUTE`, which is only defined once a device is open. */
const COMPUTE_STAGE = 4;

/** The shader that copies a random block, as WGSL, with the entries of its bind group layout. */
export function compiled(
  copy: Copy,
  optimize: boolean,
): ReturnType<typeof copyShader> & { code: string; entries: GPUBindGroupLayoutEntry[] } {
  const shader = copyShader(copy);
  const [{ bindings }] = lowerModules([shader.module], { optimize }).reflections;
  const entries = bindings
    .toSorted((a, b) => b.name.localeCompare(a.name))
    .map((entry) => ({ ...entry, visibility: COMPUTE_STAGE }) as GPUBindGroupLayoutEntry);
  return { ...shader, code: WGSL_TARGET.emit(shader.module, createContext({}, WGSL_TARGET)).code, entries };
}
