/** The seeded inputs that a WGSL program is drawn with. Every API gets the same bytes. */
import type { Level } from '../../src/cpu/texture.js';
import { hashOfName } from '../../src/interface/slots.js';
import { writeScalar } from '../../src/ir/values.js';
import { cellsOf } from '../../src/reflect/cells.js';
import type { Binding, BlockMember, BufferBinding, StageVariable } from '../../src/reflect/reflection.js';
import type { ResourcePlace } from '../../src/reflect/webgl.js';
import { randomNumbers } from '../../test/support/random-program.js';
import { levelsFor, scalarsFor } from '../pictures/scene.js';
import { glslName, type Program, resourcesOf, typeOf } from './programs.js';

/** The picture is as large as the textures, so that a texel can be loaded at a fragment's position. */
export const SIZE = 32;
/** Each vertex has this many attributes of four words, which is what fits in WebGL's longest stride. */
export const ATTRIBUTES = 15;
export const VERTEX_STRIDE = 16 * ATTRIBUTES;
/** Enough for 32 KiB of vectors and more, so that a buffer's texture has several rows. */
const RUNTIME_LENGTH = 2500;

export interface Draw {
  readonly vertices: number;
  readonly instances: number;
  readonly baseVertex: number;
  readonly firstInstance: number;
}

/** The seeds take these in turn. A shader that makes its vertices from their indices may only have three, or six. */
const DRAWS: readonly Draw[] = [
  { vertices: 6, instances: 1, baseVertex: 0, firstInstance: 0 },
  { vertices: 18, instances: 2, baseVertex: 3, firstInstance: 1 },
  { vertices: 3, instances: 1, baseVertex: 0, firstInstance: 2 },
];

export interface TextureContents {
  readonly sampleType: GPUTextureSampleType;
  readonly viewDimension: GPUTextureViewDimension;
  /** RGBA in bytes. A depth is the red channel. */
  readonly levels: readonly Level[];
}

export interface SamplerState {
  readonly filter: 'nearest' | 'linear';
  readonly wrap: 'repeat' | 'clamp-to-edge';
  /** A comparison is `less`. */
  readonly compares: boolean;
}

export interface Scene {
  readonly draw: Draw;
  readonly vertexData: Uint32Array;
  /** These three go by `placeKey`. */
  readonly buffers: ReadonlyMap<string, Uint8Array>;
  readonly textures: ReadonlyMap<string, TextureContents>;
  readonly samplers: ReadonlyMap<string, SamplerState>;
}

type Random = () => number;

export const placeKey = ({ group, binding }: Partial<ResourcePlace>): string => `${group} ${binding}`;

function randomFor(seed: string): Random {
  const below = randomNumbers(hashOfName(seed));
  return () => below(4096) / 4096;
}

function fill(bytes: DataView, member: BlockMember, offset: number, random: Random): void {
  const { name, type, members, array: [outer, ...inner] = [] } = member;
  if (outer) {
    for (let i = 0; i < (outer.length || RUNTIME_LENGTH); i++)
      fill(bytes, { ...member, array: inner }, offset + i * outer.stride, random);
  } else if (members) for (const part of members) fill(bytes, part, offset + part.offset, random);
  else {
    const cells = [...cellsOf({ member, offset })];
    const scalars = scalarsFor({ name, type: glslName(type), lanes: cells.length, length: 1 }, random);
    for (const [i, cell] of cells.entries()) writeScalar(bytes, cell.at, cell.type, scalars[i]);
  }
}

/** The padding is noise, so that a member which is read from the wrong offset shows. */
function bytesFor({ size, members }: BufferBinding, random: Random): Uint8Array {
  const last = members[members.length - 1];
  const { length = 1, stride = 0 } = last.array?.[0] ?? {};
  const end = length === 0 ? last.offset + RUNTIME_LENGTH * stride : size;
  const { buffer } = Float32Array.from({ length: Math.ceil(end / 4) }, () => 2 + random());
  for (const member of members) fill(new DataView(buffer), member, member.offset, random);
  return new Uint8Array(buffer);
}

export function textureFor(binding: Binding, levelsOf: (view: GPUTextureViewDimension) => Level[]): TextureContents {
  const { sampleType = 'float', viewDimension = '2d' } = binding.kind === 'texture' ? binding.texture : {};
  const levels = levelsOf(viewDimension);
  if (viewDimension === '1d') {
    const [{ width, data }] = levels;
    return { sampleType, viewDimension, levels: [{ width, height: 1, depth: 1, data: data.subarray(0, 4 * width) }] };
  }
  return { sampleType, viewDimension, levels: binding.kind === 'texture' ? levels : levels.slice(0, 1) };
}

function seededLevels(view: GPUTextureViewDimension, random: Random): Level[] {
  if (view === '3d') return levelsFor(8, random).slice(0, 1);
  return levelsFor(view === '2d' || view === '1d' ? 1 : 6, random).slice(0, random() < 0.5 ? 4 : undefined);
}

/** Any attribute may be the position, so each puts its vertex somewhere in view. An integer may hold two of 16 bits. */
function vertexDataFor(inputs: readonly StageVariable[], count: number, seed: number): Uint32Array {
  const random = randomFor(`${seed}`);
  // The later seeds are for shaders that take positions in pixels.
  const reach = seed < 8 ? 1 : 2 * SIZE;
  const integer = random() < 0.5 ? (x: number) => 4 * x : (x: number) => 0x10001 * Math.ceil(24 * x);
  const words = new Uint32Array((count * VERTEX_STRIDE) / 4);
  const floats = new Float32Array(words.buffer);
  for (let vertex = 0; vertex < count; vertex++) {
    for (const input of inputs) {
      const at = 4 * (vertex * ATTRIBUTES + (input.location ?? 0));
      const values = [
        reach * (2 * random() - 1),
        reach * (2 * random() - 1),
        0.1 + 0.8 * random(),
        0.75 + random() / 2,
      ];
      if (typeOf(input).scalar.class === 'float') floats.set(values, at);
      else for (const [i, value] of values.entries()) words[at + i] = integer(Math.abs(value) / (i < 2 ? reach : 1));
    }
  }
  return words;
}

export function sceneFor(program: Program, seed: number): Scene {
  const draw = DRAWS[seed % DRAWS.length];
  const vertexData = vertexDataFor(program.vertex.reflection.inputs, draw.baseVertex + draw.vertices, seed);
  const scene = { draw, vertexData, buffers: new Map(), textures: new Map(), samplers: new Map() };
  for (const binding of resourcesOf(program)) {
    const [key, random] = [placeKey(binding), randomFor(`${binding.name} ${seed}`)];
    if ('buffer' in binding) scene.buffers.set(key, bytesFor(binding, random));
    else if (binding.kind === 'sampler') {
      const { type } = binding.sampler;
      const wrap = random() < 0.5 ? 'repeat' : 'clamp-to-edge';
      scene.samplers.set(key, {
        filter: type === 'non-filtering' ? 'nearest' : 'linear',
        wrap,
        compares: type === 'comparison',
      });
    } else
      scene.textures.set(
        key,
        textureFor(binding, (view) => seededLevels(view, random)),
      );
  }
  return scene;
}

export interface Attachment {
  readonly location: number;
  readonly kind: 'float' | 'sint' | 'uint';
  /** WebGPU wants a component for each channel, and has no format with three. */
  readonly channels: 1 | 2 | 4;
}

export function attachmentsOf({ fragment }: Program): Attachment[] {
  return fragment.reflection.outputs.map((output) => {
    const { scalar, length } = typeOf(output);
    const kind = scalar.class === 'float' ? 'float' : scalar.class === 'int' ? 'sint' : 'uint';
    return { location: output.location ?? 0, kind, channels: length === 4 ? 4 : length === 1 ? 1 : 2 };
  });
}

/** The colour attachments and then the depths, each as RGBA with its rows in the order of memory. */
export type Pictures = Float32Array[];

/** Widens texels of `stride` channels to four, of which those after the first `channels` are 0. */
export function asPicture(texels: ArrayLike<number>, channels: number, stride = channels): Float32Array {
  return Float32Array.from({ length: 4 * SIZE * SIZE }, (_, i) =>
    i % 4 < channels ? texels[(i >> 2) * stride + (i % 4)] : 0,
  );
}
