/** What a draw writes to: colour attachments, and depth. */
import type { Modes } from '../../ir/interface.js';
import type { Variable } from '../../ir/nodes.js';
import { scalarOf } from '../../ir/type-queries.js';
import type { ScalarType } from '../../ir/types.js';
import { componentsOf, partsOf, type Value } from '../../ir/values.js';
import { type Comparison, encodeChannel, type TexelArray, unitOf } from '../texture.js';
import type { Triangle, Viewport } from './triangle.js';

export interface DepthBuffer {
  readonly data: Float32Array;
  readonly compare: Comparison;
}

export interface Framebuffer extends Viewport {
  /** The colour attachments by location, with four channels for each pixel. */
  readonly colors: readonly (TexelArray | undefined)[];
  readonly depth?: DepthBuffer;
}

/** Returns the mapping from a framebuffer row to `gl_FragCoord.y`, which is `row * scale + shift`. */
export function fragCoordRows({ convention, height }: Viewport, modes: Modes): [scale: number, shift: number] {
  const centre = modes.pixelCenterInteger ? 0 : 0.5;
  return convention === 'opengl' && !modes.originLowerLeft ? [-1, height - 1 + centre] : [1, centre];
}

/** A colour attachment, with the output or the element of an output array that is written to it. */
export class ColorTarget {
  private readonly unit: number;

  constructor(
    readonly output: Variable,
    private readonly element: number | undefined,
    private readonly data: TexelArray,
    scalar: ScalarType,
  ) {
    this.unit = unitOf(data, scalar);
  }

  /** Writes one pixel. Channels that the output lacks keep their contents. */
  write(pixel: number, output: Value): void {
    const color = componentsOf(this.element === undefined ? output : partsOf(output)[this.element]);
    const start = 4 * pixel + (this.output.decorations.component ?? 0);
    for (let i = 0; i < color.length; i++) this.data[start + i] = encodeChannel(color[i] as number, this.unit);
  }

  /** Writes the same value to every pixel that a triangle covers. */
  fill({ firstRow, starts, ends }: Triangle, width: number, output: Value): void {
    const { data, element } = this;
    const isWhole = componentsOf(element === undefined ? output : partsOf(output)[element]).length === 4;
    let longest = { start: 0, length: 0 };
    for (let row = 0; row < starts.length; row++) {
      const start = (firstRow + row) * width + starts[row];
      const length = ends[row] - starts[row];
      const copied = isWhole ? Math.max(0, Math.min(length, longest.length)) : 0;
      data.copyWithin(4 * start, 4 * longest.start, 4 * (longest.start + copied));
      for (let i = copied; i < length; i++) this.write(start + i, output);
      if (length > longest.length) longest = { start, length };
    }
  }
}

export function colorTargets(outputs: readonly Variable[], { colors }: Framebuffer): ColorTarget[] {
  return outputs.flatMap((output) => {
    const { builtin, location = 0, index } = output.decorations;
    const { type } = output;
    if (builtin || index) return [];
    return colors.flatMap((data, attachment) => {
      const element = attachment - location;
      if (!data || element < 0) return [];
      if (type.kind !== 'array') return element === 0 ? [new ColorTarget(output, undefined, data, scalarOf(type))] : [];
      return element < type.length ? [new ColorTarget(output, element, data, scalarOf(type.element))] : [];
    });
  });
}
