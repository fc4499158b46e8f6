/** Seeded textures, samplers and coordinates. */
import { COMPARISONS, type Comparison, type Handle, type TexelArray, WRAP_MODES } from '../../src/cpu/texture.js';
import type { ImageType } from '../../src/ir/types.js';
import { RandomOperands } from '../../src/prove/operands.js';

export const LANES = 16;

export class Draws extends RandomOperands {
  one<T>(among: readonly T[]): T {
    return among[this.below(among.length)];
  }

  /** From -2 to 2. Every other round has only eighths, which fall on the edges and middles of texels. */
  operands(round: number): Float32Array {
    const draw = (): number => (round % 2 ? this.word() / 2 ** 30 - 2 : this.below(33) / 8 - 2);
    const quads = Array.from({ length: LANES / 4 }, () => {
      const [middle, spread] = [Array.from({ length: 12 }, draw), 2 ** -this.below(6)];
      return [0, 1, 2, 3].flatMap(() => middle.map((x) => x + spread * draw()));
    });
    return Float32Array.from(quads.flat());
  }

  handle({ dim = '2d', arrayed, multisampled, texel, usage }: Partial<ImageType>): Handle {
    const isFloat = texel?.class === 'float';
    const floats = [Uint8Array, Uint8Array, Uint8ClampedArray, Float32Array, Int8Array, Uint16Array, Int16Array];
    const Data = this.one<new (length: number) => TexelArray>(
      isFloat ? floats : texel?.class === 'int' ? [Int32Array, Int16Array] : [Uint32Array, Uint16Array],
    );
    const [channels, samples] = [this.one([1, 2, 3, 4, 4]), multisampled ? 3 : 1];
    const width = this.one([1, 2, 4, 5, 8]);
    const height = dim === 'cube' ? width : dim === '1d' || dim === 'buffer' ? 1 : this.one([1, 3, 4]);
    const depth = (dim === 'cube' ? 6 : 1) * (arrayed || dim === '3d' ? this.one([1, 2, 3]) : 1);
    const count = usage === 'storage' || multisampled || dim === 'rect' ? 1 : this.one([1, 3]);
    const levels = Array.from({ length: count }, (_, level) => {
      const halved = (side: number): number => Math.max(1, side >> level);
      const size = { width: halved(width), height: halved(height), depth: dim === '3d' ? halved(depth) : depth };
      const data: TexelArray = new Data(size.width * size.height * size.depth * samples * channels);
      for (let i = 0; i < data.length; i++)
        data[i] =
          Data === Float32Array
            ? (this.tame(texel as never) as number)
            : this.below(isFloat && Data !== Uint8ClampedArray ? 2 ** 16 : 256);
      return { ...size, data };
    });
    const filters = ['nearest', 'linear', 'linear'] as const;
    const sampler = {
      magFilter: this.one(filters),
      minFilter: this.one(filters),
      mipmapFilter: this.one([...filters, 'none'] as const),
      wrap: [0, 1, 2].map(() => this.one(WRAP_MODES)),
      border: [3, 0, 1, 2],
      compare: this.one(Object.keys(COMPARISONS) as Comparison[]),
      lodBias: this.one([0, 0, 0.75]),
      minLod: this.one([-1000, -1000, 0.25]),
      maxLod: this.one([1000, 1000, 1.25]),
    };
    return { texture: { levels, channels, samples }, sampler };
  }
}
