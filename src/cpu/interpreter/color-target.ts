/** Blends the colours that the interpreter has shaded, and writes them to their attachment. */
import { type Arithmetic, blendFormula, type Formula } from '../../interface/blending.js';
import type { ColorOutput } from '../../interface/color-outputs.js';
import type { Variable } from '../../ir/nodes.js';
import type { Value } from '../../ir/values.js';
import { blendOf, type Framebuffer, storedRow } from '../raster/framebuffer.js';
import type { Primitive } from '../raster/primitive.js';
import { scalarsOf } from '../scalars.js';
import { encodeChannel, type TexelArray, unitOf } from '../texture.js';

const SINGLES: Arithmetic<number> = {
  zero: 0,
  one: 1,
  add: (a, b) => Math.fround(a + b),
  sub: (a, b) => Math.fround(a - b),
  mul: (a, b) => Math.fround(a * b),
  min: Math.min,
  max: Math.max,
  saturate: (x) => (x > 0 ? Math.min(x, 1) : 0),
};

/** The channels of a fragment's colour, and those of its second colour. The shader may lack any. */
type Shaded = (number | undefined)[][];

export class ColorTarget {
  private readonly unit: number;
  private readonly formula: Formula<number> | undefined;

  constructor(
    private readonly color: ColorOutput,
    private readonly data: TexelArray,
    private readonly framebuffer: Framebuffer,
  ) {
    const blend = blendOf(framebuffer, color);
    this.unit = unitOf(data, color.type);
    this.formula = blend && blendFormula(blend, this.unit > 1, SINGLES);
  }

  /** Picks this target's channels from the outputs of a fragment. */
  gather(read: (output: Variable) => Value): Shaded {
    return this.color.sources.map((channels) =>
      channels.map((channel) => channel && (scalarsOf(read(channel.output))[channel.scalar] as number)),
    );
  }

  /** Writes one pixel. Channels that the output lacks keep their contents. */
  write(x: number, y: number, [src, src1]: Shaded): void {
    const { data, unit, formula } = this;
    const start = this.indexOf(x, y);
    const constant = this.framebuffer.blendConstant ?? [];
    const stored = (_: unknown, i: number): number => Math.fround(data[start + i] / unit);
    const color = formula ? formula({ src, src1, constant, dst: src.map(stored) }) : src;
    for (let i = 0; i < 4; i++) if (src[i] !== undefined) data[start + i] = encodeChannel(color[i] as number, unit);
  }

  /** Writes the same fragment to every pixel that a primitive covers. */
  fill({ firstRow, endRow, starts, ends }: Primitive, shaded: Shaded): void {
    const replaces = !this.formula && !shaded[0].includes(undefined);
    let longest = { start: 0, length: 0 };
    for (let y = firstRow; y < endRow; y++) {
      const start = this.indexOf(starts[y], y);
      const length = ends[y] - starts[y];
      const copied = replaces ? Math.max(0, Math.min(length, longest.length)) : 0;
      this.data.copyWithin(start, longest.start, longest.start + 4 * copied);
      for (let i = copied; i < length; i++) this.write(starts[y] + i, y, shaded);
      if (length > longest.length) longest = { start, length };
    }
  }

  private indexOf(x: number, y: number): number {
    return 4 * (storedRow(this.framebuffer, y) * this.framebuffer.width + x);
  }
}
