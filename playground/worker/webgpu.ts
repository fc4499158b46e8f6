import type { StageVariable } from '../../src/reflect/reflection.js';
import { createProgram } from '../../src/webgpu/index.js';
import { PATTERN_SIZE, type Painter, pattern, type Subject, texturesOf } from './painter.js';

const FORMAT = 'rgba8unorm';

/** `GPUTextureUsage.COPY_DST` and `TEXTURE_BINDING`. */
const PATTERN_USAGE = 2 | 4;

/** Of `GPUColorWrite`. */
const RED_GREEN_BLUE = 7;

let opened: Promise<{ device: GPUDevice; texture: GPUTexture }> | undefined;

async function open(): Promise<{ device: GPUDevice; texture: GPUTexture }> {
  const adapter = await navigator.gpu.requestAdapter();
  if (!adapter) throw new Error('WebGPU has no adapter here.');
  const device = await adapter.requestDevice({ requiredFeatures: [...adapter.features] as GPUFeatureName[] });
  device.lost.then(() => {
    opened = undefined;
  });
  const size = [PATTERN_SIZE, PATTERN_SIZE];
  const texture = device.createTexture({ size, format: FORMAT, usage: PATTERN_USAGE });
  device.queue.writeTexture({ texture }, pattern(), { bytesPerRow: 4 * PATTERN_SIZE }, size);
  return { device, texture };
}

/** One triangle that covers the picture, with an output for each input of the fragment shader. */
function vertexShaderFor(inputs: readonly StageVariable[]): string {
  const outputs = inputs
    .filter(({ used }) => used)
    .map(({ location, type, interpolation, sampling = 'center' }) => {
      const scalar = type.startsWith('u') ? 'u32' : type.startsWith('i') ? 'i32' : 'f32';
      const lanes = Number(/vec(\d)/.exec(type)?.[1] ?? 1);
      const wgslType = lanes > 1 ? `vec${lanes}<${scalar}>` : scalar;
      const how = interpolation === 'flat' ? 'flat' : `${interpolation ? 'linear' : 'perspective'}, ${sampling}`;
      const field = `@location(${location}) @interpolate(${how}) v${location}: ${wgslType}`;
      return { field, value: `${wgslType}(at.${'xyzw'.slice(0, lanes)})` };
    });
  return `struct Out { @builtin(position) position: vec4f, ${outputs.map(({ field }) => field)} }
    @vertex fn main(@builtin(vertex_index) i: u32) -> Out {
      let at = vec4f(f32(2 * (i & 1)), f32(i & 2), 0, 1);
      return Out(vec4f(2 * at.x - 1, 1 - 2 * at.y, 0, 1), ${outputs.map(({ value }) => value)});
    }`;
}

export async function webGpuPainter({ source, optimize, reflection }: Subject): Promise<Painter> {
  const names = texturesOf(reflection);
  opened ??= open();
  const { device, texture } = await opened;
  const program = createProgram(device, { fragment: source }, { optimize, flipY: false });
  for (const name of names) program.set({ [name]: texture });
  const pipeline = await device.createRenderPipelineAsync({
    layout: program.layout,
    vertex: { module: device.createShaderModule({ code: vertexShaderFor(program.fragment.reflection.inputs) }) },
    fragment: { module: program.fragment.module, targets: [{ format: FORMAT, writeMask: RED_GREEN_BLUE }] },
  });
  const canvas = new OffscreenCanvas(1, 1);
  const context = canvas.getContext('webgpu') as GPUCanvasContext;
  context.configure({ device, format: FORMAT });
  return {
    async paint({ width, height, values }) {
      if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
      program.set(values);
      const encoder = device.createCommandEncoder();
      const view = context.getCurrentTexture().createView();
      // With alpha at 1 and masked, the picture is opaque however the browser takes it from the canvas.
      const pass = encoder.beginRenderPass({
        colorAttachments: [{ view, loadOp: 'clear', storeOp: 'store', clearValue: [0, 0, 0, 1] }],
      });
      pass.setPipeline(pipeline);
      program.bind(pass, canvas);
      pass.draw(3);
      pass.end();
      device.queue.submit([encoder.finish()]);
      program.endFrame();
      const picture = canvas.transferToImageBitmap();
      await device.queue.onSubmittedWorkDone();
      return picture;
    },
    dispose: () => context.unconfigure(),
  };
}
