/**
 * Draws tepui's WGSL on Dawn, through `tepui/webgpu`. The rows are in OpenGL's order: Mesa takes a quad's level of detail
 * from its first row, so an upright picture would sample other mipmaps wherever the derivatives change.
 */
import { bufferWith, readTexture, submit, validated } from '../../src/shader-test/webgpu/dawn.js';
import { uploadTexture } from '../../src/shader-test/webgpu/textures.js';
import type { Program, ProgramOptions } from '../../src/webgpu/index.js';
import { createProgram } from '../packed.js';
import { BACKGROUND, CORNERS, type Picture, type Scene, SIZE } from './scene.js';

const FORMAT = 'rgba32float';

export type Draw = (scene: Scene) => Promise<Picture>;

function setScene(device: GPUDevice, program: Program, { uniforms, textures }: Scene): void {
  program.set(Object.fromEntries(uniforms));
  for (const [name, levels] of textures) {
    const binding = program.fragment.reflection.bindings.find((one) => one.kind === 'texture' && one.name === name);
    if (binding?.kind !== 'texture') throw new Error(`reflection has no texture '${name}'`);
    program.set({ [name]: uploadTexture(device, binding, levels) });
  }
}

export async function readPicture(device: GPUDevice, targets: readonly GPUTexture[]): Promise<Picture> {
  const picture = new Float32Array(4 * SIZE * SIZE * targets.length);
  for (const [i, target] of targets.entries()) {
    picture.set(new Float32Array((await readTexture(device, target, 16)).buffer), 4 * SIZE * SIZE * i);
  }
  return picture;
}

export function loadOnWebGpu(
  device: GPUDevice,
  sources: { vertex: string; fragment: string },
  attachments: number,
  options: ProgramOptions,
): Promise<Draw> {
  return validated(device, () => {
    const program = createProgram(device, sources, { ...options, flipY: 'position' });
    const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
    const targets = Array.from({ length: attachments }, () =>
      device.createTexture({ size: [SIZE, SIZE], format: FORMAT, usage }),
    );
    const corner = {
      shaderLocation: program.attributeLocation('tepui_corner'),
      format: 'float32x2',
      offset: 0,
    } as const;
    const corners = bufferWith(device, CORNERS, GPUBufferUsage.VERTEX);
    const pipeline = device.createRenderPipeline(
      program.renderPipelineDescriptor({
        buffers: [{ arrayStride: 8, attributes: [corner] }],
        targets: targets.map(({ format }) => ({ format })),
        primitive: { topology: 'triangle-strip', cullMode: 'back' },
      }),
    );
    const colorAttachments = targets.map(
      (target) => ({ view: target.createView(), loadOp: 'clear', clearValue: BACKGROUND, storeOp: 'store' }) as const,
    );
    const encode = (encoder: GPUCommandEncoder): void => {
      const pass = encoder.beginRenderPass({ colorAttachments });
      pass.setPipeline(pipeline);
      pass.setVertexBuffer(0, corners);
      program.bind(pass, targets[0]);
      pass.draw(4);
      pass.end();
    };
    return async (scene) => {
      await validated(device, () => {
        setScene(device, program, scene);
        submit(device, encode);
      });
      return readPicture(device, targets);
    };
  });
}
