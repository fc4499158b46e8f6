/** Draws a whole program in Chromium's WebGL 2, and through `tepui/webgpu` on Dawn. Both have OpenGL's order of rows. */
import type { TextureBinding } from '../../src/reflect/reflection.js';
import type { ActiveUniform } from '../../src/shader-test/webgl/page.js';
import { GL, type LinkedProgram, type RemoteGl } from '../../src/shader-test/webgl/remote-gl.js';
import { bindTexture } from '../../src/shader-test/webgl/textures.js';
import { bufferWith, submit, validated } from '../../src/shader-test/webgpu/dawn.js';
import { uploadTexture } from '../../src/shader-test/webgpu/textures.js';
import type { Program } from '../../src/webgpu/index.js';
import { loadEntry } from '../packed.js';
import { BACKGROUND, type Picture, SIZE } from '../pictures/scene.js';
import { readPicture } from '../pictures/webgpu-painter.js';
import { FILTERED } from '../webgl/painter.js';
import { blockBytes, type Input, levelsOf, scalarsOf, type Variants } from './inputs.js';

const { createPipeline } = await loadEntry('tepui/webgpu');

/** How a program is drawn. */
export interface Setup {
  attachments: number;
  readonly vertices: number;
  readonly drawsPoints: boolean;
  /** A depth test shows what the fragment shader writes to `gl_FragDepth`. */
  readonly testsDepth: boolean;
  /** WebGL's list, with the size of each. */
  readonly blocks: LinkedProgram['blocks'];
}

export type Painter = (variants: Variants) => Promise<Picture>;

/** A matrix attribute has a location for each column. */
function shapeOf({ type, lanes }: Input): { columns: number; rows: number } {
  const columns = Number(/mat(\d)/.exec(type)?.[1] ?? 1);
  return { columns, rows: lanes / columns };
}

function openWindow(gl: RemoteGl, { attachments, testsDepth }: Setup): void {
  gl.openWindow(SIZE, SIZE, new Array(attachments).fill('RGBA32F'));
  gl.call(testsDepth ? 'enable' : 'disable', GL('DEPTH_TEST'));
  if (!testsDepth) return;
  const depths = gl.make('createRenderbuffer');
  gl.call('bindRenderbuffer', GL('RENDERBUFFER'), depths);
  gl.call('renderbufferStorage', GL('RENDERBUFFER'), GL('DEPTH_COMPONENT32F'), SIZE, SIZE);
  gl.call('framebufferRenderbuffer', GL('FRAMEBUFFER'), GL('DEPTH_ATTACHMENT'), GL('RENDERBUFFER'), depths);
  gl.call('depthFunc', GL('LEQUAL'));
}

/** The painter sends only the inputs that have changed, so no other may use `gl` while it is in use. */
export function webGlPainter(gl: RemoteGl, program: LinkedProgram, setup: Setup): Painter {
  gl.call('useProgram', program.handle);
  openWindow(gl, setup);
  const units = program.uniforms.flatMap((one) => (/SAMPLER/.test(one.type) ? new Array(one.length).fill(one) : []));

  function setUniform(input: Input, variant: number, uniform: ActiveUniform): void {
    const bind = (_: unknown, element: number): number => {
      const unit = units.indexOf(uniform) + element;
      bindTexture(gl, unit, uniform, levelsOf(input, element, variant), FILTERED);
      return unit;
    };
    const scalars =
      input.role === 'texture' ? Int32Array.from({ length: uniform.length }, bind) : scalarsOf(input, variant);
    gl.setUniform(program, uniform, new Uint32Array(scalars.buffer));
  }

  function setAttribute(input: Input, variant: number, location: number): void {
    const { columns, rows } = shapeOf(input);
    gl.buffer('ARRAY_BUFFER', scalarsOf(input, variant));
    for (let column = 0; column < columns; column++) {
      const place = [4 * input.lanes, 4 * rows * column];
      const integer = { i: GL('INT'), u: GL('UNSIGNED_INT') }[input.type[0]];
      gl.call('enableVertexAttribArray', location + column);
      if (integer) gl.call('vertexAttribIPointer', location, rows, integer, ...place);
      else gl.call('vertexAttribPointer', location + column, rows, GL('FLOAT'), false, ...place);
    }
  }

  let sent: Variants = new Map();
  return async (variants) => {
    const changed = [...variants].filter(([input, variant]) => sent.get(input) !== variant);
    for (const [input, variant] of changed) {
      // The optimizer may remove what the browser's own compiler leaves active.
      const uniform = program.uniforms.find(({ name }) => name === input.name);
      const attribute = program.attributes.find(({ name }) => name === input.name);
      if (uniform && !input.block) setUniform(input, variant, uniform);
      if (attribute && !input.block) setAttribute(input, variant, attribute.location);
    }
    for (const [index, { name, size }] of program.blocks.entries()) {
      if (!changed.some(([input]) => input.block === name)) continue;
      gl.call('uniformBlockBinding', program.handle, index, index);
      gl.call(
        'bindBufferBase',
        GL('UNIFORM_BUFFER'),
        index,
        gl.buffer('UNIFORM_BUFFER', blockBytes(name, size, variants)),
      );
    }
    sent = variants;
    for (let i = 0; i < setup.attachments; i++) gl.call('clearBufferfv', GL('COLOR'), i, BACKGROUND);
    gl.call('clear', GL('DEPTH_BUFFER_BIT'));
    gl.call('drawArrays', GL(setup.drawsPoints ? 'POINTS' : 'TRIANGLES'), 0, setup.vertices);
    const picture = new Float32Array(4 * SIZE * SIZE * setup.attachments);
    for (let i = 0; i < setup.attachments; i++)
      picture.set(new Float32Array(await gl.readPixels(SIZE, SIZE, true, i)), 4 * SIZE * SIZE * i);
    return picture;
  };
}

function columnsOf(program: Program, input: Input, offset: number): GPUVertexAttribute[] {
  const { columns, rows } = shapeOf(input);
  const format = `${{ i: 'sint', u: 'uint' }[input.type[0]] ?? 'float'}32${rows > 1 ? `x${rows}` : ''}`;
  return Array.from({ length: columns }, (_, column) => ({
    shaderLocation: program.attributeLocation(input.name) + column,
    format: format as GPUVertexFormat,
    offset: offset + 4 * rows * column,
  }));
}

/** WebGPU has only eight vertex buffers, so all the attributes go into one. */
function interleave(
  program: Program,
  variants: Variants,
  vertices: number,
): { layout: GPUVertexBufferLayout; words: Uint32Array } {
  const given = [...variants].filter(([{ role }]) => role === 'attribute');
  const stride = given.reduce((sum, [{ lanes }]) => sum + lanes, 0);
  const words = new Uint32Array(Math.max(1, stride * vertices));
  const attributes: GPUVertexAttribute[] = [];
  let start = 0;
  for (const [input, variant] of given) {
    for (const [i, word] of new Uint32Array(scalarsOf(input, variant).buffer).entries())
      words[Math.floor(i / input.lanes) * stride + start + (i % input.lanes)] = word;
    attributes.push(...columnsOf(program, input, 4 * start));
    start += input.lanes;
  }
  return { layout: { arrayStride: 4 * stride, attributes }, words };
}

function setValues(device: GPUDevice, program: Program, variants: Variants, { blocks }: Setup): void {
  const bindings = [program.vertex, program.fragment].flatMap(({ reflection }) => reflection.bindings);
  for (const [input, variant] of variants) {
    const name = input.name.replace(/\[0\]$/, '');
    if (input.role === 'uniform') program.set({ [name]: scalarsOf(input, variant) });
    for (let element = 0; input.role === 'texture' && element < input.length; element++) {
      const path = name === input.name ? name : `${name}[${element}]`;
      const binding = bindings.find((one) => one.kind === 'texture' && one.name === path) as TextureBinding;
      program.set({ [path]: uploadTexture(device, binding, levelsOf(input, element, variant)) });
    }
  }
  for (const { name, size } of blocks)
    program.set({ [name]: bufferWith(device, blockBytes(name, size, variants), GPUBufferUsage.UNIFORM) });
}

export function webGpuPainter(device: GPUDevice, program: Program, setup: Setup): Painter {
  const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
  const target = (format: GPUTextureFormat): GPUTexture => device.createTexture({ size: [SIZE, SIZE], format, usage });
  const targets = Array.from({ length: setup.attachments }, () => target('rgba32float'));
  const descriptor: GPURenderPassDescriptor = {
    colorAttachments: targets.map((one) => ({
      view: one.createView(),
      loadOp: 'clear',
      clearValue: BACKGROUND,
      storeOp: 'store',
    })),
    ...(setup.testsDepth && {
      depthStencilAttachment: {
        view: target('depth32float').createView(),
        depthClearValue: 1,
        depthLoadOp: 'clear',
        depthStoreOp: 'store',
      },
    }),
  };
  let pipeline: ReturnType<typeof createPipeline> | undefined;
  return async (variants) => {
    await validated(device, () => {
      const { layout, words } = interleave(program, variants, setup.vertices);
      pipeline ??= createPipeline(program, {
        buffers: [layout],
        targets: targets.map(({ format }) => ({ format })),
        primitive: { topology: setup.drawsPoints ? 'point-list' : 'triangle-list' },
        ...(setup.testsDepth && {
          depthStencil: { format: 'depth32float', depthWriteEnabled: true, depthCompare: 'less-equal' },
        }),
      });
      setValues(device, program, variants, setup);
      submit(device, (encoder) => {
        const pass = encoder.beginRenderPass(descriptor);
        const vertexBuffers = [bufferWith(device, words, GPUBufferUsage.VERTEX)];
        pipeline?.draw(pass, { vertexBuffers, count: setup.vertices }, targets[0]);
        pass.end();
      });
    });
    return readPicture(device, targets);
  };
}
