/** Khronos's validator, on many modules in one run. */
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { installed } from '../setup.js';

/** What it says of each module that it refuses. Layouts are the author's, and some sources ask for scalar ones. */
export function validateSpirv(
  modules: ReadonlyMap<string, Uint32Array>,
  vulkan: string,
  relaxations = ['--scalar-block-layout'],
): Map<string, string> {
  const folder = mkdtempSync(join(tmpdir(), 'tepui-spirv-'));
  try {
    const names = [...modules.keys()];
    for (const [i, code] of [...modules.values()].entries()) writeFileSync(join(folder, `${i}.spv`), code);
    const flags = ['--target-env', `vulkan${vulkan}`, ...relaxations];
    const { status, stderr } = spawnSync(installed('bin/spirv-val'), [...flags, folder], {
      encoding: 'utf8',
      maxBuffer: 2 ** 28,
    });
    const errors = [...stderr.matchAll(/^error: .*?(\d+)\.spv:\d+: (.*(?:\n {2}.*)?)/gm)];
    if (status !== 0 && errors.length === 0) throw new Error(`spirv-val failed: ${stderr}`);
    return new Map(errors.map(([, index, message]) => [names[Number(index)], message]));
  } finally {
    rmSync(folder, { recursive: true });
  }
}
