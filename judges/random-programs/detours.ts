/** Longer ways for a random program: through another compiler's SPIR-V, or through printed and minified text. */
import { execFileSync } from 'node:child_process';
import { moduleOf, onCpu, type Runner, reprinted, throughWgsl } from '../../test/support/random-programs/compare.js';
import { computeShader, OUTPUT_WORDS } from '../../test/support/random-programs/generate.js';
import { interpret } from '../../test/support/run-ir.js';
import { installed } from '../setup.js';
import { byGlslang, DRIVERS, onVulkan } from './drivers.js';

/** Without validation, since glslang may select between arrays in a version of SPIR-V that cannot. */
function bySpirvOpt(words: Uint32Array): Uint32Array {
  const flags = ['-O', '--skip-validation', '-', '-o', '-'];
  const bytes = execFileSync(installed('bin/spirv-opt'), flags, { input: words, stdio: 'pipe' });
  return new Uint32Array(new Uint8Array(bytes).buffer);
}

/** Every other program goes on to the IR that WGSL is printed from. Running that IR looks inside, so it uses src/. */
function fromSpirv(produce: (source: string) => Uint32Array): Runner {
  return async (program, options) => {
    const target = program.aliases || program.seed & 2 ? 'ir' : 'wgsl';
    return interpret(moduleOf(produce(computeShader(program)), { ...options, target }), program.input, OUTPUT_WORDS);
  };
}

function minified(runner: Runner): Runner {
  return (program, options, tepui) => runner(program, { ...options, minify: true }, tepui);
}

export const DETOURS: Record<string, Runner> = {
  glslang: fromSpirv(byGlslang),
  'spirv-opt': fromSpirv((source) => bySpirvOpt(byGlslang(source))),
  reprinted,
  'reprinted-minified': minified(reprinted),
  'wgsl-to-wgsl': throughWgsl((wgsl, program, options, tepui) => {
    const { code } = tepui.compile(wgsl, { ...options, minify: program.seed % 3 === 0 });
    return onCpu(tepui, program, { optimize: false }, code);
  }),
  'wgsl-to-vulkan': throughWgsl((wgsl, program, options, tepui) =>
    onVulkan(tepui.compile(wgsl, { ...options, target: 'spirv' }).code, program),
  ),
  'dawn-minified': minified(DRIVERS.dawn),
};
