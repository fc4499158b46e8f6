/** 1,000 variants of an uber-shader: one call of `tepui --variants`, beside a call of `glslc -O` for each, on all cores. */
import { rmSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { COMMAND, scratchFolder } from '../judges/packed.js';
import { GLSLC_FLAGS, installed } from '../judges/setup.js';
import { macroFlags, readManifest, writeUberShader } from '../judges/uber-shader.js';
import { timeCommands } from './native.js';
import type { Duration } from './samples.js';
import { printTable } from './table.js';

/** glslc is timed on every so many variants. The step is odd, so that it meets all values of each axis equally often. */
const STEP = 9;

export function variants(): void {
  const folder = scratchFolder();
  writeUberShader(folder);
  const tepui = (): Required<Duration> => {
    rmSync(join(folder, 'out'), { recursive: true, force: true });
    const flags = ['-w', '--dialect', 'vulkan', '--target', 'spirv', '--variants', 'variants.json'];
    const args = ['compile', ...flags, '--out-dir', 'out', 'pbr.frag'];
    return timeCommands([[process.execPath, COMMAND, ...args]], folder);
  };
  const ours = [tepui()];
  const all = readManifest(join(folder, 'out/pbr.frag.spv.variants.json'));

  const sample = all.filter((_, i) => i % STEP === 0);
  writeFileSync(join(folder, 'calls'), sample.map((one, i) => `${macroFlags(one).join(' ')} -o ${i}.spv\n`).join(''));
  const glslc = [installed('bin/glslc'), '-O', ...GLSLC_FLAGS.vulkan, 'pbr.frag'];
  const sampled = timeCommands([['xargs', '-a', 'calls', '-L1', `-P${availableParallelism()}`, ...glslc]], folder);
  const [wall, cpu] = [sampled.wall, sampled.cpu].map((time) => (time * all.length) / sample.length / 1000);
  ours.push(tepui());

  const distinct = new Set(all.map(({ code }) => code)).size;
  printTable(`${all.length} variants of the glTF sample viewer's shader, with ${distinct} distinct outputs`, [
    ['', 'clock, s', 'CPU, s', 'times as fast', 'by CPU time'],
    [`glslc -O, from ${sample.length} of them`, wall, cpu, '', ''],
    ...ours.map((one, i) => [
      `tepui, run ${i + 1}`,
      ...[one.wall / 1000, one.cpu / 1000, (1000 * wall) / one.wall, (1000 * cpu) / one.cpu],
    ]),
  ]);
}
