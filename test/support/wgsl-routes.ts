/** Runs a WGSL compute shader by several routes through the compiler. It reads `input` and writes `output`. */
import { type LoadOptions, loadShader } from '../../src/cpu/index.js';
import { type CompileOptions, compile } from '../../src/index.js';
import { checkEachPass } from './run-ir.js';

export const BUFFERS = `
@group(0) @binding(0) var<storage> input: array<u32>;
@group(0) @binding(1) var<storage, read_write> output: array<u32>;
`;

/** A module with the two buffers, `declarations`, and an entry point of one invocation that runs `body`. */
export function kernel(body: string, declarations = ''): string {
  return `${BUFFERS}${declarations}\n@compute @workgroup_size(1) fn main() { ${body} }`;
}

export type Route = (
  source: string,
  input: readonly number[],
  words: number,
  options?: CompileOptions,
) => Promise<number[]>;

async function run(
  source: string | Uint32Array,
  input: readonly number[] | undefined,
  words: number,
  options: LoadOptions,
): Promise<number[]> {
  const output = new Uint32Array(words);
  const shader = loadShader(source, { engine: 'interpreter', ...options });
  await shader.dispatch([1], { buffers: { ...(input && { 0: Uint32Array.from(input) }), 1: output } });
  return [...output];
}

export const ROUTES = {
  unoptimized: (source, input, words, options) =>
    run(source, input, words, { optimize: false, afterPass: checkEachPass, ...options }),
  simd: (source, input, words, options) => run(source, input, words, { ...options, engine: 'simd' }),
  wgsl: (source, input, words, options) =>
    run(compile(source, options).code as string, input, words, { optimize: false }),
  /** SPIR-V guarantees nothing, so the checking mode throws if a guard is missing. */
  spirv(source, input, words, options) {
    const { code, reflection } = compile(source, { ...options, target: 'spirv', afterPass: checkEachPass });
    const readsInput = reflection.bindings.some(({ name, used }) => name === 'input' && used);
    return run(code, readsInput ? input : undefined, words, { check: true });
  },
} satisfies Record<string, Route>;
