/**
 * What `tepui/runtime`, point sprites and `tepui/node` cost: CPU time beside doing the same by hand, on Dawn's null
 * backend, and the instructions that the options `pointSprites` and `compatibility` add to a shader.
 */
import { readFileSync } from 'node:fs';
import { compile, compileProgram, createProgram, loadEntry, loadShader } from '../judges/packed.js';
import type { CompileOptions } from '../src/index.js';
import { openDevice } from '../src/shader-test/webgpu/dawn.js';
import { printTable } from './table.js';

const vertex = `#version 450
  in vec4 position; uniform mat4 view; uniform float size; noperspective out vec2 place;
  void main() { gl_Position = view * position; gl_PointSize = size; place = position.xy; }`;
const fragment = '#version 450\nnoperspective in vec2 place; out vec4 color; void main() { color = place.xyxy; }';

/** The microseconds of CPU time that `work` takes: the best of five rounds. */
async function timeOf(repeats: number, work: () => unknown): Promise<number> {
  const rounds: number[] = [];
  for (let round = 0; round < 5; round++) {
    const start = process.cpuUsage();
    for (let i = 0; i < repeats; i++) await work();
    const { user, system } = process.cpuUsage(start);
    rounds.push((user + system) / repeats);
  }
  return Math.min(...rounds);
}

type Row = [task: string, against: string, repeats: number, own: () => unknown, other: () => unknown];

async function drawingRows(): Promise<Row[]> {
  const { createPipeline } = await loadEntry('tepui/runtime');
  const device = await openDevice(['backend=null']);
  const format = 'rgba8unorm';
  const target = device.createTexture({ size: [8, 8], format, usage: GPUTextureUsage.RENDER_ATTACHMENT });
  const { VERTEX, UNIFORM, COPY_DST } = GPUBufferUsage;
  const buffer = device.createBuffer({ size: 256_000, usage: VERTEX | UNIFORM | COPY_DST });
  const program = createProgram(device, { vertex, fragment });
  const buffers = [{ arrayStride: 16, attributes: [{ shaderLocation: 0, offset: 0, format: 'float32x4' } as const] }];
  const state = { buffers, targets: [{ format } as const] };
  const triangles = device.createRenderPipeline(program.renderPipelineDescriptor(state));
  const points = createPipeline(program, { ...state, primitive: { topology: 'point-list' } });
  const frame = (draw: (pass: GPURenderPassEncoder) => void) => (): void => {
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginRenderPass({
      colorAttachments: [{ view: target.createView(), loadOp: 'clear', storeOp: 'store' }],
    });
    pass.setPipeline(triangles);
    pass.setVertexBuffer(0, buffer);
    draw(pass);
    pass.end();
    device.queue.submit([encoder.finish()]);
    program.endFrame();
  };
  const draws = (prepare: (pass: GPURenderPassEncoder, i: number) => void) =>
    frame((pass) => {
      for (let i = 0; i < 1000; i++) {
        prepare(pass, i);
        pass.draw(3);
      }
    });
  const [view, bytes] = [new Float32Array(16), new Float32Array(20)];
  const entries = [{ binding: 0, resource: { buffer, size: bytes.byteLength } }];
  const group = device.createBindGroup({ layout: program.bindGroupLayouts[0], entries });
  const byName = draws((pass, size) => {
    program.set({ view, size });
    program.bind(pass);
  });
  const byHand = draws((pass, i) => {
    bytes.set(view);
    bytes[16] = i;
    device.queue.writeBuffer(buffer, 256 * i, bytes);
    pass.setBindGroup(0, group, [256 * i]);
  });
  const cloud = (step: number) => {
    const indices = points.prepareIndices(Uint16Array.from({ length: 10_000 }, (_, i) => (i * step) % 10_000));
    return frame((pass) => points.draw(pass, { vertexBuffers: [buffer], indices }, target));
  };
  const link = (pointSprites?: false) => () => createProgram(device, { vertex, fragment }, { pointSprites });
  return [
    ['1,000 draws with set and bind', 'packing by hand', 5, byName, byHand],
    ['10,000 points with shuffled indices', 'indices in order', 5, cloud(7), cloud(1)],
    ['createProgram with gl_PointSize', 'pointSprites: false', 30, link(), link(false)],
  ];
}

async function testingRows(): Promise<Row[]> {
  const { compileFile } = await loadEntry('tepui/node');
  const path = 'examples/water.frag';
  const text = readFileSync(path, 'utf8');
  const stage = 'fragment';
  const copy = loadShader('uniform sampler2D map; void main() { gl_FragColor = texture2D(map, vec2(0)); }', { stage });
  const size = { width: 512, height: 512 };
  const plain = { ...size, data: new Uint8ClampedArray(4 * 512 * 512) };
  const render = (map: typeof plain) => () => copy.render({ ...size, textures: { map } });
  const picture = (await render(plain)()) as typeof plain;
  return [
    ['compileFile', 'compile', 30, () => compileFile(path), () => compile(text, { stage })],
    ['render with a picture as a texture', 'a plain texture', 3, render(picture), render(plain)],
  ];
}

/** Counts the instructions that have a result in each stage, after reading its WGSL back. */
function instructionsWith(options: CompileOptions): number[] {
  const { vertex: first, fragment: second } = compileProgram({ vertex, fragment }, options);
  return [first, second].map(({ code }) => compile(code, { target: 'ir' }).code.match(/^ +%/gm)?.length ?? 0);
}

export async function runtimeCosts(): Promise<void> {
  const rows: (string | number)[][] = [['Task', 'Against', 'µs', 'Other, µs', 'Times as long']];
  for (const [task, against, repeats, own, other] of [...(await drawingRows()), ...(await testingRows())]) {
    const [time, reference] = [await timeOf(repeats, own), await timeOf(repeats, other)];
    rows.push([task, against, time, reference, time / reference]);
  }
  printTable('The runtime and files, in CPU time', rows);
  const plain = instructionsWith({});
  const added = (name: string) => instructionsWith({ [name]: true }).map((count, i) => count - plain[i]);
  printTable('Instructions that an option adds', [
    ['Option', 'Vertex', 'Fragment'],
    ...['pointSprites', 'compatibility'].map((name) => [name, ...added(name)]),
  ]);
}
