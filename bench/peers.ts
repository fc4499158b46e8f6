/** tepui beside its peers on the corpus's `bench` set, in one run. */
import { type CorpusFile, corpus } from '../judges/setup.js';
import { coldInChromium } from './chromium.js';
import { inWorker } from './in-worker.js';
import { best, glslc, spirvOpt } from './native.js';
import { printTable } from './table.js';

const PEERS = ['naga', 'glslang.wasm + twgsl'];

interface Warm {
  milliseconds: number;
  firstRound: number;
  heap: number;
  resident: number;
}

function acceptedBy(compiler: string, files: CorpusFile[]): CorpusFile[] {
  const accepted = inWorker<boolean[]>(compiler, 'accepts', files);
  return files.filter((_, i) => accepted[i]);
}

export async function compare(language: CorpusFile['language']): Promise<void> {
  const title = language === 'glsl' ? 'GLSL' : 'SPIR-V';
  const all = corpus(language).filter(({ bench }) => bench);
  const ours = acceptedBy('tepui', all);
  const rows: (string | number)[][] = [
    [
      'peer',
      'shaders',
      'peer ms',
      'tepui ms',
      'ratio',
      'first round ms',
      'peer RSS MB',
      'tepui RSS MB',
      'tepui heap MB',
    ],
  ];
  const addRow = (
    name: string,
    files: CorpusFile[],
    peer: Partial<Warm>,
    own = inWorker<Warm>('tepui', 'warm', files),
  ): void => {
    const time = peer.milliseconds as number;
    const ratio = `${(time / own.milliseconds).toFixed(2)}x`;
    rows.push([
      name,
      files.length,
      time,
      own.milliseconds,
      ratio,
      own.firstRound,
      peer.resident ?? '-',
      own.resident,
      own.heap,
    ]);
  };

  const [nativeName, native] = language === 'glsl' ? ['glslc -O', glslc] : ['spirv-opt -O', spirvOpt];
  for (const [compiler, target] of [
    ['tepui', 'WGSL'],
    ['tepui to SPIR-V', 'SPIR-V'],
  ]) {
    const files = acceptedBy(compiler, all);
    const own = inWorker<Warm>(compiler, 'warm', files);
    const { milliseconds, starting } = native(files);
    addRow(`${nativeName}, tepui to ${target}`, files, { milliseconds }, own);
    addRow('  less starting its processes', files, { milliseconds: milliseconds - starting }, own);
  }
  let common = ours;
  for (const peer of PEERS) {
    const files = acceptedBy(peer, ours);
    addRow(peer, files, inWorker<Warm>(peer, 'warm', files));
    common = common.filter((file) => files.includes(file));
  }
  printTable(`${title}, warm: CPU time for the shaders that both take, of ${all.length}`, rows);

  const first = common.slice(0, 1);
  const cold = ['tepui', ...PEERS].map((compiler) => [
    compiler,
    best(() => inWorker<number>(compiler, 'cold', first), 7),
  ]);
  for (const [compiler, time] of await coldInChromium(first[0])) cold.push([`${compiler} in Chromium`, time]);
  printTable(`${title}, cold: loading the compiler and compiling ${first[0].path}`, [['compiler', 'ms'], ...cold]);

  const phases = Object.entries(inWorker<Record<string, number>>('tepui', 'phases', ours)).sort((a, b) => b[1] - a[1]);
  const rest = phases.slice(10).reduce((sum, [, time]) => sum + time, 0);
  printTable(`${title} to WGSL, by phase`, [
    ['phase', 'ms'],
    ...phases.slice(0, 10),
    [`${phases.length - 10} other passes`, rest],
  ]);
}
