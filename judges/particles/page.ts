/** The page that draws a scene with WebGL 2, and with the same shaders on WebGPU. Rows come back bottom first. */
import { compile } from 'tepui';
import * as runtime from 'tepui/runtime';
import * as webgpu from 'tepui/webgpu';
import { HEIGHT, SCENES, type Scene, SHIFTS, TEXELS, VERTICES, WIDTH } from './scenes.js';

/** `ahead` compiles each stage by itself, as the plugin does, and draws with `tepui/runtime`. */
export interface Way {
  flipY: 'fragCoord' | 'position';
  ahead?: boolean;
}

const ATTRIBUTES = ['position', 'look', 'shift'];

function viewportOf({ viewport: [width, height] = [WIDTH, HEIGHT] }: Scene): [number, number, number, number] {
  return [(WIDTH - width) / 2, (HEIGHT - height) / 2, width, height];
}

const canvas = Object.assign(document.createElement('canvas'), { width: WIDTH, height: HEIGHT });
const gl = canvas.getContext('webgl2', { antialias: false }) as WebGL2RenderingContext;

const MODES = {
  'point-list': gl.POINTS,
  'line-list': gl.LINES,
  'line-strip': gl.LINE_STRIP,
  'line-loop': gl.LINE_LOOP,
  'triangle-list': gl.TRIANGLES,
  'triangle-strip': gl.TRIANGLE_STRIP,
  'triangle-fan': gl.TRIANGLE_FAN,
};

function setUpWebGl(): void {
  for (const [location, data] of [VERTICES, VERTICES, SHIFTS].entries()) {
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ARRAY_BUFFER, data, gl.STATIC_DRAW);
    gl.enableVertexAttribArray(location);
    if (data === SHIFTS) gl.vertexAttribPointer(location, 2, gl.FLOAT, false, 8, 0);
    else gl.vertexAttribPointer(location, 4, gl.FLOAT, false, 32, 16 * location);
  }
  gl.vertexAttribDivisor(2, 1);
  gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 8, 8, 0, gl.RGBA, gl.UNSIGNED_BYTE, TEXELS);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
  gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
}

function onWebGl(name: string): number[] {
  const scene = SCENES[name];
  const { indices, first = 0, count = indices?.length ?? 0, instances = 1 } = scene;
  const program = gl.createProgram();
  for (const stage of ['vertex', 'fragment'] as const) {
    const shader = gl.createShader(stage === 'vertex' ? gl.VERTEX_SHADER : gl.FRAGMENT_SHADER) as WebGLShader;
    gl.shaderSource(shader, scene[stage]);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  for (const [location, attribute] of ATTRIBUTES.entries()) gl.bindAttribLocation(program, location, attribute);
  gl.linkProgram(program);
  gl.useProgram(program);
  gl.uniform1f(gl.getUniformLocation(program, 'scale'), 1);
  for (const [state, flag] of Object.entries({ cull: gl.CULL_FACE, depth: gl.DEPTH_TEST, blend: gl.BLEND }))
    gl[state === scene.state ? 'enable' : 'disable'](flag);
  gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
  gl.viewport(...viewportOf(scene));
  if (indices) {
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, indices, gl.STATIC_DRAW);
    const type = { 1: gl.UNSIGNED_BYTE, 2: gl.UNSIGNED_SHORT }[indices.BYTES_PER_ELEMENT] ?? gl.UNSIGNED_INT;
    gl.drawElementsInstanced(MODES[scene.topology], count, type, first * indices.BYTES_PER_ELEMENT, instances);
  } else gl.drawArraysInstanced(MODES[scene.topology], first, count, instances);
  const pixels = new Uint8Array(4 * WIDTH * HEIGHT);
  gl.readPixels(0, 0, WIDTH, HEIGHT, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  if (gl.getError()) throw new Error(`WebGL reports an error: ${gl.getProgramInfoLog(program)}`);
  return [...pixels];
}

const device = await ((await navigator.gpu.requestAdapter()) as GPUAdapter).requestDevice();
const format = 'rgba8unorm';
const { TEXTURE_BINDING, RENDER_ATTACHMENT, COPY_SRC, COPY_DST } = GPUTextureUsage;
const target = device.createTexture({ size: [WIDTH, HEIGHT], format, usage: RENDER_ATTACHMENT | COPY_SRC });
const depth = device.createTexture({ size: [WIDTH, HEIGHT], format: 'depth24plus', usage: RENDER_ATTACHMENT });
const sprite = device.createTexture({ size: [8, 8], format, usage: TEXTURE_BINDING | COPY_DST });
device.queue.writeTexture({ texture: sprite }, TEXELS, { bytesPerRow: 32 }, [8, 8]);
const vertexBuffers = [VERTICES, SHIFTS].map((data) => {
  const buffer = device.createBuffer({ size: data.byteLength, usage: GPUBufferUsage.VERTEX | GPUBufferUsage.COPY_DST });
  device.queue.writeBuffer(buffer, 0, data);
  return buffer;
});

function programOf({ vertex, fragment, topology }: Scene, { flipY, ahead }: Way) {
  if (!ahead) return webgpu.createProgram(device, { vertex, fragment }, { flipY });
  const options = { flipY, minify: true, pointSprites: topology === 'point-list' };
  return runtime.createProgram(device, {
    vertex: compile(vertex, { stage: 'vertex', ...options }),
    fragment: compile(fragment, { stage: 'fragment', ...options }),
  });
}

function pipelineState({ topology, state }: Scene): runtime.PipelineState {
  const byAlpha = { srcFactor: 'src-alpha', dstFactor: 'one-minus-src-alpha' } as const;
  const attributes = [0, 1].map((i) => ({ shaderLocation: i, offset: 16 * i, format: 'float32x4' }) as const);
  return {
    primitive: { topology, cullMode: state === 'cull' ? 'back' : 'none' },
    buffers: [
      { arrayStride: 32, attributes },
      { arrayStride: 8, stepMode: 'instance', attributes: [{ shaderLocation: 2, offset: 0, format: 'float32x2' }] },
    ],
    targets: [{ format, blend: state === 'blend' ? { color: byAlpha, alpha: byAlpha } : undefined }],
    depthStencil: {
      format: depth.format,
      depthWriteEnabled: true,
      depthCompare: state === 'depth' ? 'less' : 'always',
    },
  };
}

async function onWebGpu(name: string, way: Way): Promise<number[]> {
  const scene = SCENES[name];
  device.pushErrorScope('validation');
  const program = programOf(scene, way);
  program.set({ scale: 1, sprite });
  const pipeline = runtime.createPipeline(program, pipelineState(scene));
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginRenderPass({
    colorAttachments: [{ view: target.createView(), loadOp: 'clear', storeOp: 'store' }],
    depthStencilAttachment: {
      view: depth.createView(),
      depthLoadOp: 'clear',
      depthClearValue: 1,
      depthStoreOp: 'store',
    },
  });
  const [x, y, width, height] = viewportOf(scene);
  pass.setViewport(x, y, width, height, 0, 1);
  const { indices, first, count, instances } = scene;
  const call = way.ahead && indices ? { indices: pipeline.prepareIndices(indices) } : { indices, first, count };
  pipeline.draw(pass, { ...call, vertexBuffers, instances, viewport: scene.viewport && { width, height } }, target);
  pass.end();
  const bytesPerRow = 4 * WIDTH;
  const usage = GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST;
  const buffer = device.createBuffer({ size: bytesPerRow * HEIGHT, usage });
  encoder.copyTextureToBuffer({ texture: target }, { buffer, bytesPerRow }, [WIDTH, HEIGHT]);
  device.queue.submit([encoder.finish()]);
  const error = await device.popErrorScope();
  if (error) throw new Error(error.message);
  await buffer.mapAsync(GPUMapMode.READ);
  const bytes = buffer.getMappedRange();
  const rows = Array.from({ length: HEIGHT }, (_, row) => [...new Uint8Array(bytes, row * bytesPerRow, bytesPerRow)]);
  return (way.flipY === 'position' ? rows : rows.reverse()).flat();
}

setUpWebGl();
Object.assign(window, { onWebGl, onWebGpu });
