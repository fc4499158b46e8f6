/** What `tepui/webgpu` and the runner's WebGPU backend draw on a real driver. */
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { RenderState } from '../src/runtime/render-pipeline.js';
import type { TestResult } from '../src/shader-test/run.js';
import { bufferWith, openDevice, readTexture, submit, validated } from '../src/shader-test/webgpu/dawn.js';
import type { Program, ProgramOptions } from '../src/webgpu/index.js';
import { createProgram, scratchFolder } from './packed.js';
import { Score, useLavapipe } from './setup.js';
import { runShaderTests } from './shader-tests.js';

useLavapipe();
const score = new Score();
const device = await openDevice();

async function runScript(text: string): Promise<TestResult> {
  const file = join(scratchFolder(), 'script.shader_test');
  writeFileSync(file, text);
  return (await runShaderTests([file], ['--backend', 'webgpu']))[0];
}

for (const [color, status, message] of [
  ['0 1 0 1', 'pass', /^$/],
  ['0 0.98 0 1', 'fail', /expected: 0.000 0.980 0.000 1.000\n {2}actual: {3}0.000 1.000 0.000 1.000/],
] as const) {
  await score.check(`a probe of green for ${color} is a ${status}`, async () => {
    const text = `[vertex shader passthrough]\n[fragment shader]\nuniform vec4 c; void main() { gl_FragColor = c; }
      [test]\nuniform vec4 c 0 1 0 1\ndraw rect -1 -1 2 2\nprobe all rgba ${color}`.replace(/^ +/gm, '');
    const result = await runScript(text);
    assert.match(result.message, message);
    assert.equal(result.status, status);
  });
}

await score.check('only the clip planes that are enabled clip', async () => {
  const text = `[fragment shader]\nvoid main() { gl_FragColor = vec4(1); }
[test]\nclip plane 0 1 0 0 0\nclip plane 1 0 1 0 0\nenable GL_CLIP_PLANE1\ndraw rect -1 -1 2 2
probe rgb 9 240 1 1 1\nprobe rgb 240 9 0 0 0`;
  const result = await runScript(text);
  assert.deepEqual(result, { status: 'pass', message: '' });
});

/** A counterclockwise triangle over everything, at a depth that only OpenGL's range keeps. */
const VERTEX = `#version 300 es
  out float y;
  void main() {
    gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, -0.5, 1);
    y = gl_Position.y;
  }`;

function programOf(declarations: string, color: string, options?: ProgramOptions): Program {
  const fragment = `#version 300 es
    precision highp float; in float y; out vec4 color; ${declarations} void main() { color = vec4(${color}); }`;
  return createProgram(device, { vertex: VERTEX, fragment }, options);
}

/** Draws a column of pixels in one pass, a draw for each, and gives them in the texture's order. */
async function column(
  program: Program,
  height: number,
  valuesAt: (row: number) => Parameters<Program['set']>[0] = () => ({}),
  state: RenderState = {},
): Promise<number[][]> {
  const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
  const target = device.createTexture({ size: [1, height], format: 'rgba32float', usage });
  const descriptor = program.renderPipelineDescriptor({ ...state, targets: [{ format: target.format }] });
  const encode = (encoder: GPUCommandEncoder): void => {
    const pass = encoder.beginRenderPass({
      colorAttachments: [{ view: target.createView(), loadOp: 'clear', storeOp: 'store' }],
    });
    pass.setPipeline(device.createRenderPipeline(descriptor));
    for (let row = 0; row < height; row++) {
      program.set(valuesAt(row));
      program.bind(pass, target);
      pass.setScissorRect(0, row, 1, 1);
      pass.draw(3);
    }
    pass.end();
  };
  await validated(device, () => submit(device, encode));
  const floats = new Float32Array((await readTexture(device, target, 16)).buffer);
  return Array.from({ length: height }, (_, row) => [...floats.subarray(4 * row, 4 * row + 4)]);
}

await score.check('each draw of a pass sees the values that it was bound with, frame after frame', async () => {
  const program = programOf('uniform float a, frame; uniform Block { float b; };', 'a, b, frame, 1');
  for (const frame of [0, 1, 2, 3]) {
    program.set({ frame });
    const pixels = await column(program, 1000, (row) => ({ a: row, ...(row % 10 === 0 && { b: row }) }));
    const expected = pixels.map((_, row) => [row, row - (row % 10), frame, 1]);
    assert.deepEqual(pixels, expected);
    if (frame > 0) program.endFrame();
  }
});

await score.check('a texture, a view, a sampler and a buffer are each taken for what they are', async () => {
  const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
  const texture = device.createTexture({ size: [2, 1], format: 'rgba8unorm', usage });
  device.queue.writeTexture({ texture }, Uint8Array.of(0, 255, 0, 0, 255, 0, 0, 0), {}, [2, 1]);
  const sampler = device.createSampler({ addressModeU: 'clamp-to-edge' });
  const buffer = bufferWith(device, Float32Array.of(7, 0, 0, 0), GPUBufferUsage.UNIFORM);
  const program = programOf('uniform sampler2D map; uniform Block { float b; };', 'texture(map, vec2(1.25)).rg, b, 1');
  const values: Parameters<Program['set']>[0][] = [
    { map: texture, Block: buffer },
    { map: sampler, Block: { buffer } },
    { map: { texture: texture.createView(), sampler } },
  ];
  const [repeated, clamped] = [
    [0, 1, 7, 1],
    [1, 0, 7, 1],
  ];
  assert.deepEqual(await column(program, 3, (row) => values[row]), [repeated, clamped, clamped]);
});

const BOTTOM = [0.5, -0.5, 1, 0.25];
const TOP = [1.5, 0.5, 1, 0.25];

for (const [flipY, rows] of [
  [undefined, [TOP, BOTTOM]],
  ['position', [BOTTOM, TOP]],
] as const) {
  await score.check(`coordinates, depth and faces are OpenGL's with flipY: ${flipY}`, async () => {
    const program = programOf('', 'gl_FragCoord.y, y, gl_FrontFacing ? dFdy(y) : 0.0, gl_FragCoord.z', { flipY });
    assert.deepEqual(await column(program, 2, undefined, { primitive: { cullMode: 'back' } }), rows);
    const culled = await column(program, 1, undefined, { primitive: { cullMode: 'front' } });
    assert.deepEqual(culled, [[0, 0, 0, 0]]);
  });
}

device.destroy();
score.finish('webgpu');
