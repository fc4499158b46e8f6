import { compile } from '../../src/index.js';
import { numericTypeNamed } from '../../src/interface/type-names.js';
import { F32 } from '../../src/ir/types.js';
import type { Binding, Reflection, StageVariable } from '../../src/reflect/reflection.js';
import { defaultBytes, writeUniform } from '../../src/reflect/uniforms.js';
import { createProgram } from '../../src/webgpu/index.js';
import { type Frame, isWgsl, PATTERN_SIZE, type Painter, pattern, type Subject, texturesOf } from './painter.js';

const FORMAT = 'rgba8unorm';

/** `GPUTextureUsage.COPY_DST` and `TEXTURE_BINDING`. */
const PATTERN_USAGE = 2 | 4;

/** `GPUBufferUsage.COPY_DST` and `UNIFORM`. */
const UNIFORM_USAGE = 8 | 64;

/** Of `GPUColorWrite`. */
const RED_GREEN_BLUE = 7;

const SAMPLER = { magFilter: 'linear', minFilter: 'linear', addressModeU: 'repeat', addressModeV: 'repeat' } as const;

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
      const { scalar, length: lanes } = numericTypeNamed(type) ?? F32;
      const element = { uint: 'u32', int: 'i32', float: 'f32', bool: 'u32' }[scalar.class];
      const wgslType = lanes > 1 ? `vec${lanes}<${element}>` : element;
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

/** A fragment shader with its resources. `encode` makes a pass ready to draw with it. */
interface Drawing {
  encode(pass: GPURenderPassEncoder, values: Frame['values'], canvas: OffscreenCanvas): void;
  endFrame?(): void;
}

function pipelineFor(
  device: GPUDevice,
  layout: GPUPipelineLayout | 'auto',
  module: GPUShaderModule,
  { inputs, entryPoint }: Reflection,
): Promise<GPURenderPipeline> {
  return device.createRenderPipelineAsync({
    layout,
    vertex: { module: device.createShaderModule({ code: vertexShaderFor(inputs) }) },
    fragment: { module, entryPoint, targets: [{ format: FORMAT, writeMask: RED_GREEN_BLUE }] },
  });
}

async function glslDrawing(device: GPUDevice, texture: GPUTexture, subject: Subject): Promise<Drawing> {
  const program = createProgram(device, { fragment: subject.source }, { optimize: subject.optimize, flipY: false });
  for (const name of texturesOf(subject.reflection)) program.set({ [name]: texture });
  const pipeline = await pipelineFor(device, program.layout, program.fragment.module, program.fragment.reflection);
  return {
    encode(pass, values, canvas) {
      program.set(values);
      pass.setPipeline(pipeline);
      program.bind(pass, canvas);
    },
    endFrame: () => program.endFrame(),
  };
}

/** `tepui/webgpu` is for GLSL. WGSL keeps its interface, so it is bound as its own application would bind it. */
async function wgslDrawing(device: GPUDevice, texture: GPUTexture, subject: Subject): Promise<Drawing> {
  const { source, optimize, reflection } = subject;
  const module = device.createShaderModule({ code: compile(source, { optimize }).code });
  const pipeline = await pipelineFor(device, 'auto', module, reflection);
  const sampler = device.createSampler(SAMPLER);
  const uploads: ((values: Frame['values']) => void)[] = [];
  const resourceFor = (binding: Binding): GPUBindingResource => {
    if (!('buffer' in binding)) return binding.kind === 'sampler' ? sampler : texture.createView();
    const bytes = defaultBytes(binding);
    const buffer = device.createBuffer({ size: bytes.byteLength, usage: UNIFORM_USAGE });
    uploads.push((values) => {
      for (const [path, value] of Object.entries(values)) writeUniform(bytes, binding, path, value);
      device.queue.writeBuffer(buffer, 0, bytes);
    });
    return { buffer };
  };
  const used = reflection.bindings.filter((binding) => binding.used);
  const groups = [...new Set(used.map(({ group }) => group))].map((index) => {
    const entries = used.flatMap((one) =>
      one.group === index ? { binding: one.binding, resource: resourceFor(one) } : [],
    );
    return { index, group: device.createBindGroup({ layout: pipeline.getBindGroupLayout(index), entries }) };
  });
  return {
    encode(pass, values) {
      for (const upload of uploads) upload(values);
      pass.setPipeline(pipeline);
      for (const { index, group } of groups) pass.setBindGroup(index, group);
    },
  };
}

export async function webGpuPainter(subject: Subject): Promise<Painter> {
  texturesOf(subject.reflection);
  opened ??= open();
  const { device, texture } = await opened;
  const drawing = await (isWgsl(subject.source) ? wgslDrawing : glslDrawing)(device, texture, subject);
  const canvas = new OffscreenCanvas(1, 1);
  const context = canvas.getContext('webgpu') as GPUCanvasContext;
  context.configure({ device, format: FORMAT });
  return {
    async paint({ width, height, values }) {
      if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
      const encoder = device.createCommandEncoder();
      const view = context.getCurrentTexture().createView();
      // With alpha at 1 and masked, the picture is opaque however the browser takes it from the canvas.
      const pass = encoder.beginRenderPass({
        colorAttachments: [{ view, loadOp: 'clear', storeOp: 'store', clearValue: [0, 0, 0, 1] }],
      });
      drawing.encode(pass, values, canvas);
      pass.draw(3);
      pass.end();
      device.queue.submit([encoder.finish()]);
      drawing.endFrame?.();
      const picture = canvas.transferToImageBitmap();
      await device.queue.onSubmittedWorkDone();
      return picture;
    },
    dispose: () => context.unconfigure(),
  };
}
