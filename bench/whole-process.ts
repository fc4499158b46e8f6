/** The `tepui` command beside the native tools, from the start of a process to its end, with the files written. */
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { COMMAND, scratchFolder } from '../judges/packed.js';
import { copyInto, glslcCommands, spirvOptCommands, timeCommands } from './native.js';
import { benchSet, COMPARISON_COLUMNS, comparison, type Duration, inTurns, LANGUAGES, samplesOf } from './samples.js';
import { printTable } from './table.js';

const TARGETS = { spirv: 'SPIR-V', wgsl: 'WGSL' };

export async function wholeProcess(): Promise<void> {
  const rows = [['', 'peer', 'shaders', ...COMPARISON_COLUMNS]];
  for (const language of ['glsl', 'spirv'] as const) {
    const title = LANGUAGES[language];
    const [peer, peerCommands] = language === 'glsl' ? ['glslc -O', glslcCommands] : ['spirv-opt -O', spirvOptCommands];
    for (const sample of samplesOf(benchSet(language))) {
      const folder = scratchFolder();
      const shaders = copyInto(folder, sample);
      const tepui = (target: string): Duration => {
        rmSync(join(folder, 'out'), { recursive: true, force: true });
        const args = ['compile', '-w', '--target', target, '--out-dir', 'out', ...shaders.map(({ file }) => file)];
        return timeCommands([[process.execPath, COMMAND, ...args]], folder);
      };
      const [theirs, ...ours] = await inTurns([
        () => timeCommands(peerCommands(shaders), folder),
        ...Object.keys(TARGETS).map((target) => () => tepui(target)),
      ]);
      for (const [i, target] of Object.values(TARGETS).entries())
        rows.push([`${title} to ${target}`, peer, `${shaders.length}`, ...comparison(ours[i], theirs)]);
    }
  }
  printTable('The command line, as whole processes', rows);
}
