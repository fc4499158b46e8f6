import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { installed } from '../setup.js';

export function readWords(file: string): Uint32Array {
  return new Uint32Array(new Uint8Array(readFileSync(file)).buffer);
}

/** What Khronos's compiler makes of a file of GLSL. */
export function glslang(file: string, vulkan = '1.1'): Uint32Array {
  const folder = mkdtempSync(join(tmpdir(), 'tepui-glslang-'));
  try {
    const output = join(folder, 'module.spv');
    execFileSync(installed('bin/glslang'), ['--quiet', '-V', '--target-env', `vulkan${vulkan}`, file, '-o', output]);
    return readWords(output);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
