/** The drivers that run random programs. Each is opened when it is first needed. */
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { CompileOptions } from '../../src/index.js';
import { RemoteGl } from '../../src/shader-test/webgl/remote-gl.js';
import { openDevice } from '../../test/support/dawn.js';
import type { Runner } from '../../test/support/random-programs/compare.js';
import {
  computeShader,
  FIRST_WITH_EFFECTS,
  fragmentShader,
  OUTPUT_WORDS,
  type RandomProgram,
} from '../../test/support/random-programs/generate.js';
import { compileChecked } from '../checked.js';
import * as packed from '../packed.js';
import { GL, type OpenGl, openGl } from '../pictures/gl.js';
import { installed, useLavapipe } from '../setup.js';
import { VulkanProcess } from '../vulkan/run-compute.js';
import { drawWords } from '../webgl/draw-words.js';
import { isForNaga, runCompute } from '../wgsl/validate.js';
import { Wgpu } from '../wgsl/wgpu.js';

const COMPUTE_SHADER = 0x91b9;
const STORAGE_BUFFER = 0x90d2;

// LLVM's optimizer takes most of Mesa's time, and a cache of shaders that run once only fills the disk.
process.env.GALLIVM_PERF = 'nopt';
process.env.MESA_SHADER_CACHE_DISABLE = 'true';
useLavapipe();

const open: { dawn?: GPUDevice; wgpu?: Wgpu; vulkan?: VulkanProcess; chromium?: RemoteGl; mesa?: OpenGl } = {};

/** Compiles with the packed package, and validates the IR if the options ask for that. */
const compile = ((source: string, options: CompileOptions) =>
  (options.afterPass ? compileChecked : packed.compile)(source, options)) as typeof packed.compile;

export function onVulkan(code: Uint32Array, { input }: RandomProgram): Promise<Uint32Array> {
  open.vulkan ??= new VulkanProcess();
  return open.vulkan.run({ code, input, outputWords: OUTPUT_WORDS });
}

function onLlvmpipe(program: RandomProgram): Uint32Array {
  open.mesa ??= openGl();
  const gl = open.mesa;
  const [shader, linked] = [gl.CreateShader(COMPUTE_SHADER), gl.CreateProgram()];
  gl.ShaderSource(shader, 1, [computeShader(program)], null);
  gl.CompileShader(shader);
  gl.AttachShader(linked, shader);
  gl.LinkProgram(linked);
  const [status, log] = [new Int32Array(1), Buffer.alloc(1000)];
  gl.GetProgramiv(linked, GL.LINK_STATUS, status);
  gl.GetShaderInfoLog(shader, log.length, null, log);
  if (!status[0]) throw new Error(`Mesa refuses it: ${log.toString().replaceAll('\0', '')}`);
  const [buffers, output] = [new Uint32Array(2), new Uint32Array(OUTPUT_WORDS)];
  gl.CreateBuffers(2, buffers);
  for (const [binding, words] of [program.input, output].entries()) {
    gl.NamedBufferData(buffers[binding], words.byteLength, words, GL.STATIC_DRAW);
    gl.BindBufferBase(STORAGE_BUFFER, binding, buffers[binding]);
  }
  gl.UseProgram(linked);
  gl.lookUp('glDispatchCompute', 'void (uint, uint, uint)')(1, 1, 1);
  gl.lookUp('glGetNamedBufferSubData', 'void (uint, intptr_t, intptr_t, void*)')(
    buffers[1],
    0,
    output.byteLength,
    output,
  );
  gl.lookUp('glDeleteBuffers', 'void (int, void*)')(2, buffers);
  gl.DeleteShader(shader);
  gl.DeleteProgram(linked);
  return output;
}

export function byGlslang(source: string): Uint32Array {
  const folder = mkdtempSync(join(tmpdir(), 'tepui-glslang-'));
  try {
    const file = join(folder, 'out.spv');
    execFileSync(installed('bin/glslangValidator'), ['-V', '--stdin', '-S', 'comp', '-o', file], {
      input: source,
      stdio: 'pipe',
    });
    return new Uint32Array(new Uint8Array(readFileSync(file)).buffer);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export const DRIVERS: Record<string, Runner> = {
  /**
   * The outside judge, in which tepui has no part: Mesa's own compiler, or glslang for what Mesa's cannot judge. It lacks
   * the narrow types, and in `f(x | 0u, g(x))` reads `x` after the call, where GLSL says left to right. It also ignores
   * the swizzle in `v.yz[0]` if `v` is in a buffer or in shared memory.
   */
  source: async (program) =>
    program.isNarrow || program.seed >= FIRST_WITH_EFFECTS || /(triple|quad|pair)\.\w+\[/.test(computeShader(program))
      ? onVulkan(byGlslang(computeShader(program)), program)
      : onLlvmpipe(program),
  async dawn(program, options) {
    if (program.aliases) return undefined;
    open.dawn ??= await openDevice();
    const { code } = compile(computeShader(program), { ...options, stage: 'compute', target: 'wgsl' });
    return (await runCompute(open.dawn, code, [program.input, new Uint32Array(OUTPUT_WORDS)]))[1];
  },
  async wgpu(program, options) {
    if (program.aliases) return undefined;
    const { code } = compile(computeShader(program), { ...options, stage: 'compute', target: 'wgsl' });
    if (!isForNaga(code)) return undefined;
    open.wgpu ??= new Wgpu();
    return (await open.wgpu.runCompute(code, [program.input, new Uint32Array(OUTPUT_WORDS)]))[1];
  },
  vulkan: (program, options) =>
    onVulkan(compile(computeShader(program), { ...options, stage: 'compute', target: 'spirv' }).code, program),
  async webgl(program, options) {
    // SwiftShader can take minutes to compile the emulation of doubles.
    if (program.cooperates || program.aliases || /double|dvec/.test(fragmentShader(program))) return undefined;
    open.chromium ??= await RemoteGl.open();
    const { code } = compile(fragmentShader(program), { ...options, stage: 'fragment', target: 'glsl-es' });
    return drawWords(open.chromium, code, program.input, OUTPUT_WORDS);
  },
};

export async function closeDrivers(): Promise<void> {
  open.vulkan?.close();
  open.wgpu?.close();
  await open.chromium?.close();
}
