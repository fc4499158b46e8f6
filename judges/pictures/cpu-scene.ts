/** Seeded inputs for `tepui/cpu`, for whatever a shader's reflection lists. */
import type { TextureData } from '../../src/cpu/bindings.js';
import type { RenderOptions } from '../../src/cpu/index.js';
import { wrapper, writeScalar } from '../../src/ir/values.js';
import { cellsOf } from '../../src/reflect/cells.js';
import type {
  BlockMember,
  BufferBinding,
  Reflection,
  StageVariable,
  StorageTextureBinding,
  TextureBinding,
} from '../../src/reflect/reflection.js';
import { BACKGROUND, levelsFor, type Random, scalarsFor, seeded } from './scene.js';

const SIDE = 16;
/** Of an array whose length the buffer decides. */
const ELEMENTS = 16;

const oneOf = <T>(random: Random, among: readonly T[]): T => among[Math.floor(random() * among.length)];

function fill(bytes: DataView, member: BlockMember, offset: number, random: Random): void {
  const [outer, ...array] = member.array ?? [];
  if (outer) {
    for (let i = 0; i < (outer.length || ELEMENTS); i++)
      fill(bytes, { ...member, array }, offset + i * outer.stride, random);
  } else if (member.members) {
    for (const inner of member.members) fill(bytes, inner, offset + inner.offset, random);
  } else {
    const cells = [...cellsOf({ member, offset })];
    const scalars = scalarsFor({ ...member, lanes: cells.length, length: 1 }, random);
    for (const [i, { at, type }] of cells.entries()) writeScalar(bytes, at, type, wrapper(type)(scalars[i]));
  }
}

function bufferFor({ members, size, buffer }: BufferBinding, random: Random): DataView {
  const [{ length = 1, stride = 0 } = {}] = members.at(-1)?.array ?? [];
  const bytes = new DataView(new ArrayBuffer(Math.max(size, buffer.minBindingSize) + (length ? 0 : ELEMENTS * stride)));
  for (const member of members) fill(bytes, member, member.offset, random);
  return bytes;
}

function samplerFor(random: Random): TextureData['sampler'] {
  const filter = oneOf(random, ['linear', 'linear', 'linear', 'nearest'] as const);
  const wrap = oneOf(random, ['repeat', 'repeat', 'clamp-to-edge', 'mirror-repeat', 'clamp-to-border'] as const);
  return { magFilter: filter, minFilter: filter, mipmapFilter: oneOf(random, [filter, filter, 'none']), wrap };
}

/** A 3D texture has one slice at its smaller levels, and a 1D one has one row at all of them. */
function textureFor(
  { type, kind }: TextureBinding | StorageTextureBinding,
  random: Random,
  hasMipmaps: boolean,
): TextureData {
  const layers = (type.includes('Cube') ? 6 : 1) * (/Array|3D/.test(type) ? 2 : 1);
  const isFloat = !/^[iu](sampler|texture|image|subpass)/.test(type);
  const Texels = isFloat ? oneOf(random, [Uint8Array, Uint8Array, Float32Array]) : Uint32Array;
  const levels = levelsFor(layers, random).map(({ width, data }, level) => {
    const [height, depth] = [/1D|Buffer/.test(type) ? 1 : width, type.includes('3D') && level > 0 ? 1 : layers];
    const texels = new Texels(data.subarray(0, 4 * width * height * depth));
    return { width, height, depth, data: Texels === Float32Array ? texels.map((byte) => byte / 255) : texels };
  });
  const hasLevels = hasMipmaps && kind === 'texture' && !/MS|Rect|Buffer|Input/.test(type);
  return {
    ...levels[0],
    mipmaps: hasLevels ? levels.slice(1).map(({ data }) => data) : [],
    sampler: samplerFor(random),
  };
}

/** The values at the four corners: x and y run across the picture, and the other lanes lean a little. */
function cornersFor({ name, type, interpolation }: StageVariable, random: Random): number[][] {
  const lanes = Array.from({ length: Number(/\d$/.exec(type) ?? 1) }, (_, lane) => {
    const [base, lean] = [0, 1].map(() => Math.floor(4 * random()) / 16);
    if (interpolation === 'flat') return [1, 1, 1, 1];
    if (/size/i.test(name)) return [SIDE, SIDE, SIDE, SIDE];
    return (
      [
        [0, 1, 0, 1],
        [0, 0, 1, 1],
      ][lane]?.map((x) => x + base) ?? [0, 1, -1, 0].map((x) => 0.5 + base + x * lean)
    );
  });
  return [0, 1, 2, 3].map((corner) => lanes.map((lane) => lane[corner]));
}

/** Made anew for each engine, since a shader may write to it. */
export function cpuSceneFor({ bindings, inputs }: Reflection, seed: string, hasMipmaps: boolean): RenderOptions {
  const scene = { buffers: {}, textures: {}, samplers: {}, attributes: {} } as {
    [Section in 'buffers' | 'textures' | 'samplers' | 'attributes']: Record<
      string,
      NonNullable<RenderOptions[Section]>[string]
    >;
  };
  for (const binding of bindings.filter(({ used }) => used)) {
    const { name } = binding;
    const random = seeded(`${seed} ${name}`);
    if ('buffer' in binding) scene.buffers[name] = bufferFor(binding, random);
    else if (binding.kind === 'sampler') scene.samplers[name] = samplerFor(random) ?? {};
    else scene.textures[name] = textureFor(binding, random, hasMipmaps);
  }
  // The parts of an array or a block keep their default, which runs across the picture.
  for (const input of inputs.filter(({ name }) => /^\w+$/.test(name)))
    scene.attributes[input.name] = cornersFor(input, seeded(`${seed} ${input.name}`)).flat();
  return { ...scene, width: SIDE, height: SIDE, format: 'float', clearColor: BACKGROUND };
}
