/** The tour's visit to one entry, which the argument names. It runs in a user's project, on the runtime that is tried. */
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import process from 'node:process';
import { pathToFileURL } from 'node:url';
import type { LinkedProgram } from '../../src/runtime/program.js';
import { GROUPS, MANY_TRIPS, sumsOf, WAITING_COMPUTE } from '../../test/support/waiting-shaders.js';
import type { Entries } from '../packed.js';

/** By its name, so that the runtime resolves the package's `exports` itself. */
const load = <Name extends keyof Entries>(name: Name): Promise<Entries[Name]> => import(name);

const tinted = readFileSync('tinted.frag', 'utf8');

/** Deno has WebGPU built in. The others get Dawn, whose object must stay referenced. */
async function openDevice(): Promise<GPUDevice> {
  if (!globalThis.navigator?.gpu) {
    const { create, globals } = await import('webgpu');
    Object.assign(globalThis, globals, { dawn: create([]) });
  }
  const adapter = await ((globalThis as { dawn?: GPU }).dawn ?? navigator.gpu).requestAdapter();
  assert(adapter, 'WebGPU has no adapter');
  return adapter.requestDevice();
}

const COMPUTE = `#version 450
  layout(local_size_x = 1) in;
  uniform float scale;
  uniform sampler2D map;
  buffer Result { vec4 color; };
  void main() { color = scale * textureLod(map, vec2(0.5), 0.0); }`;

async function checkCompute(device: GPUDevice, program: LinkedProgram & { compute: GPUProgrammableStage }) {
  const { STORAGE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
  const [result, copy] = [STORAGE | COPY_SRC, COPY_DST | MAP_READ].map((usage) =>
    device.createBuffer({ size: 16, usage }),
  );
  const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
  const map = device.createTexture({ size: [1, 1], format: 'rgba8unorm', usage });
  device.queue.writeTexture({ texture: map }, Uint8Array.of(255, 0, 0, 255), {}, [1, 1]);
  program.set({ scale: 3, map, Result: result });
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(device.createComputePipeline({ layout: program.layout, compute: program.compute }));
  program.bind(pass);
  pass.dispatchWorkgroups(1);
  pass.end();
  encoder.copyBufferToBuffer(result, 0, copy, 0, 16);
  device.queue.submit([encoder.finish()]);
  await copy.mapAsync(GPUMapMode.READ);
  assert.deepEqual([...new Float32Array(copy.getMappedRange())], [3, 0, 0, 3]);
  device.destroy();
}

const VISITS: Record<string, () => Promise<void>> = {
  async tepui() {
    const { CompileError, compile, compileProgram } = await load('tepui');
    const { loadShader } = await load('tepui/cpu');
    assert.match(compile(tinted, { stage: 'fragment' }).code, /@fragment/);
    for (const target of ['glsl-es', 'spirv'] as const) {
      const { code } = compile(tinted, { stage: 'fragment', target });
      const { data } = await loadShader(code, { stage: 'fragment' }).render({ width: 1, height: 1 });
      assert.deepEqual([...data], [51, 102, 204, 255]);
    }
    const vertex = '#version 300 es\nvoid main() { gl_Position = vec4(1); }';
    assert.match(compileProgram({ vertex, fragment: tinted }).vertex.code, /@vertex/);
    // Another entry throws it, since all must share one class.
    assert.throws(() => loadShader('\nnonsense', { stage: 'compute' }), CompileError);
  },

  async 'tepui/*-to-*'() {
    const { compile } = await load('tepui');
    const { loadShader } = await load('tepui/cpu');
    const options = { stage: 'fragment' } as const;
    const spirv = compile(tinted, { ...options, target: 'spirv' }).code;
    const wgsl = (await load('tepui/glsl-to-wgsl')).compile(tinted, options).code;
    for (const code of [
      wgsl,
      (await load('tepui/spirv-to-wgsl')).compile(spirv).code,
      (await load('tepui/wgsl-to-wgsl')).compile(wgsl, { minify: true }).code,
      (await load('tepui/wgsl-to-glsl')).compile(wgsl).code,
    ]) {
      const { data } = await loadShader(code, options).render({ width: 1, height: 1 });
      assert.deepEqual([...data], [51, 102, 204, 255]);
    }
  },

  async 'tepui/cpu'() {
    const { loadShader } = await load('tepui/cpu');
    assert.equal(loadShader('float square(float x) { return x * x; }').call('square', 3), 9);
    const words = new Uint32Array(4 + 4 * GROUPS);
    words.set([MANY_TRIPS, 1]);
    await loadShader(WAITING_COMPUTE, { stage: 'compute' }).dispatch([GROUPS], { buffers: { 0: words } });
    assert.deepEqual([...words.subarray(4)], sumsOf(MANY_TRIPS));
  },

  async 'tepui/webgpu'() {
    const { createProgram } = await load('tepui/webgpu');
    const device = await openDevice();
    await checkCompute(device, createProgram(device, { compute: COMPUTE }));
  },

  async 'tepui/runtime'() {
    const [{ compile }, { createProgram }] = [await load('tepui'), await load('tepui/runtime')];
    const device = await openDevice();
    await checkCompute(device, createProgram(device, compile(COMPUTE, { stage: 'compute' })));
  },

  async 'tepui/node'() {
    const { compileFile, loadShaderFile } = await load('tepui/node');
    assert.match(compileFile('double.wesl').code, /@compute/);
    const { data } = await loadShaderFile(pathToFileURL('tinted.frag')).render({ width: 1, height: 1 });
    assert.deepEqual([...data], [51, 102, 204, 255]);
  },

  async 'tepui/babylon'() {
    const { glslangOptions, twgslOptions } = (await load('tepui/babylon')).compilers();
    const source = '#version 450\nlayout(location = 2) out vec4 color; void main() { color = vec4(0.5 * 0.25); }';
    const wgsl = twgslOptions.twgsl.convertSpirV2WGSL((await glslangOptions.glslang).compileGLSL(source, 'fragment'));
    assert.match(wgsl, /@location\(2\).*0\.125/s);
  },

  async 'tepui/plugin'() {
    const { build } = await import('esbuild');
    const plugins = [(await load('tepui/plugin')).default.esbuild()];
    await build({ entryPoints: ['tinted.frag'], outfile: 'tinted.js', bundle: true, format: 'esm', plugins });
    const { code, reflection } = await import(pathToFileURL(resolve('tinted.js')).href);
    assert.match(code, /@fragment.*0\.2f?, 0\.4f?, 0\.8/s);
    assert.equal(reflection.outputs[0].name, 'color');
  },
};

await VISITS[process.argv[2]]();
console.log('visited');
