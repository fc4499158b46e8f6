/** Turns SPIR-V assembly into a module, with Khronos's `spirv-as` from the PATH. */
import { spawnSync } from 'node:child_process';
import { LIMITS } from '../../source/limits.js';
import { Failure, Unsupported } from '../verdict.js';

export function assemble(name: string, text: string): Uint8Array {
  const args = ['--target-env', 'opengl4.5', '-o', '-', '-'];
  const { error, status, stdout, stderr } = spawnSync('spirv-as', args, { input: text, maxBuffer: LIMITS.moduleSize });
  if (error && 'code' in error && error.code === 'ENOENT') throw new Unsupported('spirv-as on the PATH');
  if (status !== 0) throw new Failure(`spirv-as refuses ${name}: ${String(stderr).trim() || error?.message}`);
  return stdout;
}
