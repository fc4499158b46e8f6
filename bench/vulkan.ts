/** The corpus of modern Vulkan beside the native tools: the time of the whole command, and the instructions left. */
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { COMMAND, scratchFolder } from '../judges/packed.js';
import { installed, vulkanCorpus } from '../judges/setup.js';
import { bodyInstructions, geometricMean } from '../judges/sizes.js';
import { glslang } from '../judges/vulkan/glslang.js';
import { copyInto, timeCommands } from './native.js';
import { COMPARISON_COLUMNS, comparison, type Duration, inTurns, LANGUAGES } from './samples.js';
import { printTable } from './table.js';

const VULKAN = '1.3';

/** glslc keeps only the extensions of the six oldest stages in the name of its output. */
function peerOutput(input: string): string {
  return `${input.replace(/\.(mesh|task|r\w+)$/, '')}.spv`;
}

export async function vulkan(): Promise<void> {
  const folder = scratchFolder();
  const corpus = vulkanCorpus().map((shader) => ({ ...shader, language: 'glsl' as const }));
  const sources = copyInto(folder, corpus).map(({ file }) => file);
  const modules = sources.map((source) => `${source}.plain.spv`);
  for (const [i, source] of sources.entries())
    writeFileSync(join(folder, modules[i]), glslang(join(folder, source), VULKAN));

  const glslc = [installed('bin/glslc'), '-O', '-c', '-w', `--target-env=vulkan${VULKAN}`];
  const spirvOpt = (file: string): string[] => [
    installed('bin/spirv-opt'),
    '-O',
    '--skip-validation',
    file,
    '-o',
    `${file}.spv`,
  ];
  const routes = [
    { language: 'glsl', files: sources, peer: 'glslc -O', commands: [[...glslc, ...sources]] },
    { language: 'spirv', files: modules, peer: 'spirv-opt -O', commands: modules.map(spirvOpt) },
  ] as const;

  const rows = [['', 'peer', 'shaders', ...COMPARISON_COLUMNS, 'instructions']];
  for (const { language, files, peer, commands } of routes) {
    const tepui = (): Duration => {
      rmSync(join(folder, 'out'), { recursive: true, force: true });
      const args = ['compile', '-w', '--target', 'spirv', '--vulkan', VULKAN, '--out-dir', 'out', ...files];
      return timeCommands([[process.execPath, COMMAND, ...args]], folder);
    };
    const [theirs, ours] = await inTurns([() => timeCommands([...commands], folder), tepui]);
    const count = (path: string): number => bodyInstructions(readFileSync(join(folder, path)));
    const sizes = files.map((path) => ({
      path,
      before: count(peerOutput(path)),
      after: count(`out/${path.replace(/\.spv$/, '')}.spv`),
    }));
    rows.push([
      `${LANGUAGES[language]} to SPIR-V`,
      peer,
      `${files.length}`,
      ...comparison(ours, theirs),
      geometricMean(sizes).toFixed(3),
    ]);
  }
  printTable("Modern Vulkan, as whole processes, with tepui's instructions as a share of the peer's", rows);
}
