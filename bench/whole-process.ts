/** The `tepui` command beside the native tools, from the start of a process to its end, with the files written. */
import { rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { COMMAND, scratchFolder } from '../judges/packed.js';
import { corpus } from '../judges/setup.js';
import { copyInto, glslcCommands, spirvOptCommands, timeCommands } from './native.js';
import {
  type BenchFile,
  benchSet,
  COMPARISON_COLUMNS,
  comparison,
  type Duration,
  inTurns,
  LANGUAGES,
  samplesOf,
} from './samples.js';
import { printTable } from './table.js';

const NODE_24 = resolve('judges/node_modules/node/bin/node');

/** The ways in which tepui is run. The first run of each writes its code cache, and is timed only where that is the point. */
const WAYS = [
  { name: 'SPIR-V', target: 'spirv' },
  { name: 'WGSL', target: 'wgsl' },
  { name: 'SPIR-V, Node 24', target: 'spirv', node: NODE_24 },
  { name: 'SPIR-V, writing the cache', target: 'spirv', isFirst: true },
];

function samples(): [title: string, files: BenchFile[]][] {
  const isVulkan = ({ dialect }: BenchFile): boolean => dialect === 'vulkan';
  const [glsl, spirv] = [benchSet('glsl').filter(isVulkan), benchSet('spirv')];
  const others = corpus('glsl').filter((file) => isVulkan(file) && file.web && !file.bench);
  return [
    ['bench', samplesOf(glsl)[0]],
    ['bench', glsl],
    ['others', samplesOf(others)[0]],
    ['others', others],
    ['bench', samplesOf(spirv)[0]],
    ['bench', spirv],
  ];
}

export async function wholeProcess(): Promise<void> {
  const rows = [['', 'peer', 'set', 'shaders', ...COMPARISON_COLUMNS]];
  for (const [set, sample] of samples()) {
    const { language } = sample[0];
    const [peer, peerCommands] = language === 'glsl' ? ['glslc -O', glslcCommands] : ['spirv-opt -O', spirvOptCommands];
    const folder = scratchFolder();
    const shaders = copyInto(folder, sample);
    const runs = WAYS.map(({ target, node = process.execPath, isFirst }, i) => (): Duration => {
      const cache = join(folder, `cache${i}`);
      for (const old of [join(folder, 'out'), ...(isFirst ? [cache] : [])])
        rmSync(old, { recursive: true, force: true });
      process.env.XDG_CACHE_HOME = cache;
      const args = ['compile', '-w', '--target', target, '--out-dir', 'out', ...shaders.map(({ file }) => file)];
      return timeCommands([[node, COMMAND, ...args]], folder);
    });
    for (const run of runs) run();
    const [theirs, ...ours] = await inTurns([() => timeCommands(peerCommands(shaders), folder), ...runs]);
    for (const [i, { name }] of WAYS.entries())
      rows.push([`${LANGUAGES[language]} to ${name}`, peer, set, `${shaders.length}`, ...comparison(ours[i], theirs)]);
  }
  delete process.env.XDG_CACHE_HOME;
  printTable('The command line, as whole processes', rows);
}
