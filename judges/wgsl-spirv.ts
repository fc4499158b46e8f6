/** Every entry point of the real WGSL files must give SPIR-V that Khronos's validator accepts, with no layout relaxed. */
import { readFileSync } from 'node:fs';
import type { CompileOptions } from '../src/index.js';
import { compileChecked } from './checked.js';
import { compile } from './packed.js';
import { validateSpirv } from './vulkan/spirv-val.js';
import { wgslFiles } from './wgsl/real-files.js';

/** A slice takes one file in this many. */
const SLICE = 12;
const isSlice = process.argv.includes('--slice');

const files = wgslFiles()
  .filter((_, i) => !isSlice || i % SLICE === 0)
  .map(({ path, file, entryPoints }) => ({ fileName: path, entryPoints, text: readFileSync(file, 'utf8') }))
  .filter(({ text }) => !isSlice || text.length < 20_000);

const RUNS: [name: string, compile: typeof compile, options: CompileOptions<'spirv'>][] = [
  ['optimized', isSlice ? compile : compileChecked, {}],
  ['unoptimized', compile, { optimize: false }],
];

for (const [name, compileWith, options] of isSlice ? RUNS.slice(0, 1) : RUNS) {
  const modules = new Map<string, Uint32Array>();
  const faults = new Map<string, string>();
  for (const { fileName, text, entryPoints } of files) {
    for (const entryPoint of entryPoints) {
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
  console.log(
    `${name}: ${files.length - failed.size} of ${files.length} files give valid SPIR-V for every entry point`,
  );
  if (failed.size > 0 || modules.size === 0) process.exitCode = 1;
}
