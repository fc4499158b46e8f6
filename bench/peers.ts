/** tepui once V8 has optimized it, beside its peers on the corpus's `bench` set, in one run. */
import { acceptedBy, inWorker, peersFor } from './in-worker.js';
import { glslcCommands, nativeTime, spirvOptCommands } from './native.js';
import { type BenchFile, benchSet, LANGUAGES, type Language } from './samples.js';
import { printTable } from './table.js';

interface Warm {
  milliseconds: number;
  heap: number;
  resident: number;
}

/** The native tools do not read WGSL. */
const AGAINST_NATIVE = [
  ['tepui', 'WGSL'],
  ['tepui to SPIR-V', 'SPIR-V'],
];

export function compare(language: Language): void {
  const title = LANGUAGES[language];
  const all = benchSet(language);
  const ours = acceptedBy('tepui', all);
  const rows: (string | number)[][] = [
    ['peer', 'shaders', 'peer ms', 'tepui ms', 'ratio', 'peer RSS MB', 'tepui RSS MB', 'tepui heap MB'],
  ];
  const addRow = (
    name: string,
    files: BenchFile[],
    peer: Partial<Warm>,
    own = inWorker<Warm>('tepui', 'warm', files),
  ): void => {
    const time = peer.milliseconds as number;
    const ratio = `${(time / own.milliseconds).toFixed(2)}x`;
    rows.push([name, files.length, time, own.milliseconds, ratio, peer.resident ?? '-', own.resident, own.heap]);
  };

  const [nativeName, native] = language === 'glsl' ? ['glslc -O', glslcCommands] : ['spirv-opt -O', spirvOptCommands];
  for (const [compiler, target] of language === 'wgsl' ? [] : AGAINST_NATIVE) {
    const files = acceptedBy(compiler, all);
    const own = inWorker<Warm>(compiler, 'warm', files);
    const { milliseconds, starting } = nativeTime(native, files);
    addRow(`${nativeName}, tepui to ${target}`, files, { milliseconds }, own);
    addRow('  less starting its processes', files, { milliseconds: milliseconds - starting }, own);
  }
  for (const peer of peersFor(language)) {
    const files = acceptedBy(peer, ours);
    addRow(peer, files, inWorker<Warm>(peer, 'warm', files));
  }
  printTable(`${title}, warm: CPU time for the shaders that both take, of ${all.length}`, rows);

  const phases = Object.entries(inWorker<Record<string, number>>('tepui', 'phases', ours)).sort((a, b) => b[1] - a[1]);
  const rest = phases.slice(10).reduce((sum, [, time]) => sum + time, 0);
  printTable(`${title} to WGSL, by phase`, [
    ['phase', 'ms'],
    ...phases.slice(0, 10),
    [`${phases.length - 10} other passes`, rest],
  ]);
}
