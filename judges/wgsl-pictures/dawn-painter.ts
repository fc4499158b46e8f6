/** Draws a WGSL program on Dawn, as an application would. */
import { mustGet } from '../../src/ir/collections.js';
import type { Binding, TextureBinding } from '../../src/reflect/reflection.js';
import { bufferWith, readTexture, submit, validated } from '../../src/shader-test/webgpu/dawn.js';
import { uploadTexture } from '../../src/shader-test/webgpu/textures.js';
import { constantsOf, type Program, resourcesOf, type Shader, typeOf } from './programs.js';
import { asPicture, attachmentsOf, type Pictures, placeKey, type Scene, SIZE, VERTEX_STRIDE } from './scene.js';

export type Paint = (scene: Scene) => Promise<Pictures>;

const CHANNELS = { 1: 'r', 2: 'rg', 4: 'rgba' } as const;
const ARRAYS = { float: Float32Array, sint: Int32Array, uint: Uint32Array };
const VERTEX_FORMATS = { float: 'float32x4', int: 'sint32x4', uint: 'uint32x4', bool: 'uint32x4' } as const;

/** `keep` is given what must be destroyed after the draw. */
function resourceFor(
  device: GPUDevice,
  binding: Binding,
  scene: Scene,
  keep: <T extends GPUBuffer | GPUTexture>(object: T) => T,
): GPUBindingResource {
  const key = placeKey(binding);
  if ('buffer' in binding)
    return {
      buffer: keep(bufferWith(device, mustGet(scene.buffers, key), GPUBufferUsage.UNIFORM | GPUBufferUsage.STORAGE)),
    };
  if (binding.kind === 'sampler') {
    const { filter, wrap, compares } = mustGet(scene.samplers, key);
    return device.createSampler({
      ...{ magFilter: filter, minFilter: filter, mipmapFilter: filter },
      ...{ addressModeU: wrap, addressModeV: wrap, addressModeW: wrap },
      ...(compares && { compare: 'less' }),
    });
  }
  const { levels, ...shape } = mustGet(scene.textures, key);
  const texture = { ...shape, multisampled: false } as TextureBinding['texture'];
  return keep(uploadTexture(device, { texture }, levels)).createView({ dimension: shape.viewDimension });
}

function createPipeline(device: GPUDevice, program: Program, rewrite: (text: string) => string): GPURenderPipeline {
  const resources = resourcesOf(program);
  const entryFor = (binding: Binding): GPUBindGroupLayoutEntry => {
    const isWritable = 'buffer' in binding && binding.buffer.type === 'storage';
    return { ...binding, visibility: GPUShaderStage.FRAGMENT | (isWritable ? 0 : GPUShaderStage.VERTEX) };
  };
  const bindGroupLayouts = Array.from({ length: 1 + Math.max(-1, ...resources.map(({ group }) => group)) }, (_, i) =>
    device.createBindGroupLayout({
      entries: resources.filter(({ group }) => group === i).map(entryFor),
    }),
  );
  const stage = (shader: Shader): GPUProgrammableStage => ({
    module: device.createShaderModule({ code: rewrite(shader.text) }),
    entryPoint: shader.reflection.entryPoint,
    constants: constantsOf(shader),
  });
  const attributes = program.vertex.reflection.inputs.map((input) => ({
    shaderLocation: input.location ?? 0,
    offset: 16 * (input.location ?? 0),
    format: VERTEX_FORMATS[typeOf(input).scalar.class],
  }));
  const targets: (GPUColorTargetState | null)[] = [];
  for (const { location, kind, channels } of attachmentsOf(program))
    targets[location] = { format: `${CHANNELS[channels]}32${kind}` };
  return device.createRenderPipeline({
    layout: device.createPipelineLayout({ bindGroupLayouts }),
    vertex: { ...stage(program.vertex), buffers: [{ arrayStride: VERTEX_STRIDE, attributes }] },
    fragment: { ...stage(program.fragment), targets: Array.from(targets, (target) => target ?? null) },
    depthStencil: { format: 'depth32float', depthWriteEnabled: true, depthCompare: 'always' },
  });
}

/** `rewrite` gives the code that takes the place of a stage's text. */
export async function loadOnDawn(
  device: GPUDevice,
  program: Program,
  rewrite = (text: string) => text,
): Promise<Paint> {
  const pipeline = await validated(device, () => createPipeline(device, program, rewrite));
  const [resources, attachments] = [resourcesOf(program), attachmentsOf(program)];
  return async (scene) => {
    const made: (GPUBuffer | GPUTexture)[] = [];
    const keep = <T extends GPUBuffer | GPUTexture>(object: T): T => {
      made.push(object);
      return object;
    };
    const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
    const target = (format: GPUTextureFormat): GPUTexture =>
      keep(device.createTexture({ size: [SIZE, SIZE], format, usage }));
    const colors = attachments.map(({ kind, channels }) => target(`${CHANNELS[channels]}32${kind}`));
    const depths = target('depth32float');
    const encode = (encoder: GPUCommandEncoder): void => {
      const views: GPURenderPassColorAttachment[] = [];
      for (const [i, { location }] of attachments.entries())
        views[location] = { view: colors[i].createView(), loadOp: 'clear', storeOp: 'store' };
      const pass = encoder.beginRenderPass({
        colorAttachments: Array.from(views, (view) => view ?? null),
        depthStencilAttachment: {
          view: depths.createView(),
          depthClearValue: 0,
          depthLoadOp: 'clear',
          depthStoreOp: 'store',
        },
      });
      pass.setPipeline(pipeline);
      for (const index of new Set(resources.map(({ group }) => group))) {
        const entries = resources
          .filter(({ group }) => group === index)
          .map((one) => ({ binding: one.binding, resource: resourceFor(device, one, scene, keep) }));
        pass.setBindGroup(index, device.createBindGroup({ layout: pipeline.getBindGroupLayout(index), entries }));
      }
      const { vertices, instances, baseVertex, firstInstance } = scene.draw;
      const indices = Uint32Array.from({ length: vertices }, (_, i) => i);
      pass.setVertexBuffer(0, keep(bufferWith(device, scene.vertexData, GPUBufferUsage.VERTEX)));
      pass.setIndexBuffer(keep(bufferWith(device, indices, GPUBufferUsage.INDEX)), 'uint32');
      pass.drawIndexed(vertices, instances, 0, baseVertex, firstInstance);
      pass.end();
    };
    await validated(device, () => submit(device, encode));
    const pictures: Pictures = [];
    for (const [i, { kind, channels }] of attachments.entries())
      pictures.push(asPicture(new ARRAYS[kind]((await readTexture(device, colors[i], 4 * channels)).buffer), channels));
    pictures.push(asPicture(new Float32Array((await readTexture(device, depths, 4)).buffer), 1));
    for (const object of made) object.destroy();
    return pictures;
  };
}
