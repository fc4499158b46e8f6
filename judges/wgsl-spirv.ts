/** Every entry point of the real WGSL files must give SPIR-V that Khronos's validator accepts, with no layout relaxed. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { CompileOptions } from '../src/index.js';
import { compileChecked } from './checked.js';
import { compile } from './packed.js';
import { SHARED } from './setup.js';
import { validateSpirv } from './vulkan/spirv-val.js';

const FOLDER = join(SHARED, 'corpus/wgsl');
/** A slice takes one file in this many. */
const SLICE = 12;
const isSlice = process.argv.includes('--slice');

const files = readFileSync(join(FOLDER, 'MANIFEST.tsv'), 'utf8')
  .trim()
  .split('\n')
  .slice(1)
  .map((row) => row.split('\t'))
  .filter(([, bytes], i) => !isSlice || (i % SLICE === 0 && Number(bytes) < 20_000));

const RUNS: [name: string, compile: typeof compile, options: CompileOptions<'spirv'>][] = [
  ['optimized', isSlice ? compile : compileChecked, {}],
  ['unoptimized', compile, { optimize: false }],
];

for (const [name, compileWith, options] of isSlice ? RUNS.slice(0, 1) : RUNS) {
  const modules = new Map<string, Uint32Array>();
  const faults = new Map<string, string>();
  for (const [fileName, , entries] of files) {
    const text = readFileSync(join(FOLDER, fileName), 'utf8');
    for (const entryPoint of entries.split(',').map((entry) => entry.split(':')[1])) {
      try {
        const { code } = compileWith(text, { ...options, fileName, entryPoint, target: 'spirv' });
        modules.set(`${fileName} ${entryPoint}`, code);
      } catch (error) {
        faults.set(`${fileName} ${entryPoint}`, String(error));
      }
    }
  }
  for (const [entry, message] of validateSpirv(modules, '1.1', [])) faults.set(entry, message);
  for (const [entry, message] of faults) console.log(`FAIL ${name} ${entry}: ${message.slice(0, 400)}`);
  const failed = new Set([...faults.keys()].map((entry) => entry.split(' ')[0]));
  console.log(`${name}: ${files.length - failed.size} of ${files.length} files give valid SPIR-V for every entry point`);
  if (failed.size > 0 || modules.size === 0) process.exitCode = 1;
}
