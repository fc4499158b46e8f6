/** Which outputs of a fragment shader make up the colour of each attachment. */
import type { Module } from '../ir/module.js';
import type { Variable } from '../ir/nodes.js';
import { componentCount, scalarOf } from '../ir/type-queries.js';
import type { ScalarType } from '../ir/types.js';
import { varyingsOf } from './slots.js';

/** A scalar of an output, counted through all the elements of an array. */
export interface Channel {
  readonly output: Variable;
  readonly scalar: number;
}

export interface ColorOutput {
  readonly location: number;
  readonly type: ScalarType;
  /** The four channels of the colour, and of the second colour of dual-source blending. The shader may lack any. */
  readonly sources: readonly (Channel | undefined)[][];
}

export function colorOutputs(module: Module): ColorOutput[] {
  const colors = new Map<number, ColorOutput>();
  const blank = (): undefined[] => new Array(4).fill(undefined);
  for (const output of varyingsOf(module, 'output')) {
    const { location: first = 0, index = 0, component = 0 } = output.decorations;
    const [element, count] =
      output.type.kind === 'array' ? [output.type.element, output.type.length] : [output.type, 1];
    const width = componentCount(element);
    for (let location = first, scalar = 0; location < first + count; location++) {
      const color = colors.get(location) ?? { location, type: scalarOf(element), sources: [blank(), blank()] };
      colors.set(location, color);
      for (let i = 0; i < width; i++) color.sources[index][component + i] = { output, scalar: scalar++ };
    }
  }
  return [...colors.values()];
}
