/** Runs a compute shader once on the CPU, on made-up inputs, and lists what its buffers and images then hold. */
import { loadShader, type Shader } from '../../src/cpu/index.js';
import { pointOf } from '../../src/cpu/program.js';
import { compileShader } from '../../src/driver/compile.js';
import { readAny } from '../../src/driver/read-any.js';
import { getOrInsert } from '../../src/ir/collections.js';
import { channelsOf } from '../../src/reflect/lookup.js';
import type { Binding, BufferBinding, StorageTextureBinding } from '../../src/reflect/reflection.js';
import { INTERPRETER_TARGET } from '../../src/targets/interpreter/index.js';
import { opaque, patternBindings } from './cpu.js';
import { filledBuffer, type Row, rowsOf, usualFill } from './fills.js';
import { type Frame, PATTERN_SIZE, pattern, patternTextures, type Subject } from './painter.js';

export interface Job {
  groups: number[];
  /** The numbers of invocations along x, y and z. */
  grid: number[];
  /** By name, what the visitor wants a buffer to start as. */
  fills: Map<string, string>;
  values: Frame['values'];
}

export interface BufferContents {
  name: string;
  usualFill: string;
  isWritable: boolean;
  rows: Row[];
  omitted: number;
}

export interface ImageContents {
  name: string;
  pixels: ImageData;
}

export interface Outcome {
  buffers: BufferContents[];
  images: ImageContents[];
  error?: string;
}

const MOST_INVOCATIONS = 2 ** 20;

/** A runtime-sized array has an element for each invocation, and at least this many. */
const LEAST_ELEMENTS = 64;

const isStorage = (binding: Binding): binding is BufferBinding =>
  'buffer' in binding && binding.buffer.type !== 'uniform';

const isFlatImage = (binding: Binding): binding is StorageTextureBinding =>
  binding.kind === 'storage-texture' && binding.storageTexture.viewDimension === '2d';

interface Image {
  width: number;
  height: number;
  data: Float32Array | Int32Array | Uint32Array;
}

/** The value of white in an image. */
const whiteIn = (data: Image['data']): number => (data instanceof Float32Array ? 1 : 255);

/** An image has a texel for each invocation, and starts as the pattern if the shader may read it. */
function imageFor(binding: StorageTextureBinding, [width, height]: number[]): Image {
  const { access, format } = binding.storageTexture;
  const scalar = /[su](?=int$)/.exec(format)?.[0] ?? /^[iu](?=image)/.exec(binding.type)?.[0];
  const channels = channelsOf(binding);
  const data = new (scalar === 'u' ? Uint32Array : scalar ? Int32Array : Float32Array)(channels * width * height);
  if (access === 'write-only') return { width, height, data };
  const [pebbles, scale] = [pattern(), whiteIn(data) / 255];
  for (let i = 0; i < width * height; i++) {
    const from = 4 * ((Math.floor(i / width) % PATTERN_SIZE) * PATTERN_SIZE + ((i % width) % PATTERN_SIZE));
    for (let k = 0; k < channels; k++) data[channels * i + k] = scale * pebbles[from + k];
  }
  return { width, height, data };
}

function pixelsOf({ width, height, data }: Image): ImageData {
  const [channels, scale] = [data.length / (width * height), 255 / whiteIn(data)];
  const bytes = new Uint8ClampedArray(4 * width * height);
  for (let i = 0; i < data.length; i++) bytes[4 * Math.floor(i / channels) + (i % channels)] = scale * data[i];
  return opaque(bytes, width);
}

let loaded: { key: string; shader: Shader; bindings: Binding[] } | undefined;

/** The CPU's own reflection describes the buffers, since another target may have put stand-ins in their place. */
function load({ source, entryPoint, optimize }: Subject): NonNullable<typeof loaded> {
  const key = JSON.stringify([source, entryPoint, optimize]);
  if (loaded?.key === key) return loaded;
  const options = { stage: 'compute', entryPoint, optimize } as const;
  const { reflection } = compileShader(source, options, readAny, { ...INTERPRETER_TARGET, emit: () => ({ code: '' }) });
  loaded = { key, shader: loadShader(source, options), bindings: reflection.bindings.filter(({ used }) => used) };
  return loaded;
}

async function run(subject: Subject, { groups, grid, fills, values }: Job, outcome: Outcome): Promise<void> {
  const { shader, bindings } = load(subject);
  const [blocks, storageImages] = [bindings.filter(isStorage), bindings.filter(isFlatImage)];
  outcome.buffers = blocks.map((block) => ({
    name: block.name,
    usualFill: usualFill(block, blocks, subject.source),
    isWritable: block.buffer.type === 'storage',
    rows: [],
    omitted: 0,
  }));
  const invocations = grid.reduce((a, b) => a * b);
  if (invocations > MOST_INVOCATIONS)
    throw new Error(`The preview runs at most ${MOST_INVOCATIONS.toLocaleString('en')} invocations.`);
  if (blocks.length + storageImages.length === 0) throw new Error('The shader uses no buffer or 2D image to show.');

  const others = bindings.filter((one) => !isStorage(one) && !isFlatImage(one));
  const { textures, samplers } = patternBindings(patternTextures(others), others);
  const images = new Map(storageImages.map((image) => [image.name, imageFor(image, grid)]));
  // Blocks that share a binding point are views of one buffer.
  const memory = new Map<string, DataView<ArrayBuffer>>();
  const after = blocks.map((block, i) => {
    const fill = fills.get(block.name) ?? outcome.buffers[i].usualFill;
    return getOrInsert(memory, pointOf(block), () => filledBuffer(block, fill, Math.max(invocations, LEAST_ELEMENTS)));
  });
  const before = after.map(({ buffer }) => new DataView(buffer.slice(0)));

  await shader.dispatch(groups, {
    buffers: Object.fromEntries(blocks.map(({ name }, i) => [name, after[i]])),
    textures: { ...textures, ...Object.fromEntries(images) },
    samplers,
    uniforms: values,
  });
  for (const [i, block] of blocks.entries()) Object.assign(outcome.buffers[i], rowsOf(block, before[i], after[i]));
  outcome.images = [...images].map(([name, image]) => ({ name, pixels: pixelsOf(image) }));
}

/** After an error the buffers are still named, so that the visitor can change what they start as. */
export async function dispatch(subject: Subject, job: Job): Promise<Outcome> {
  const outcome: Outcome = { buffers: [], images: [] };
  await run(subject, job, outcome).catch(({ message }: Error) => {
    outcome.error = message;
  });
  return outcome;
}
