/** Varyings, scalar by scalar: which output of the vertex stage feeds which input, and its value inside a primitive. */

import { firstComponent, slotsOf } from '../../interface/slots.js';
import type { Variable } from '../../ir/nodes.js';
import type { ScalarType, Varying } from '../../ir/types.js';
import { asScalar, filledWith, type Scalar, type Value, wrapper } from '../../ir/values.js';
import { assemble } from '../scalars.js';
import type { Primitive, Vector } from './primitive.js';

/** One scalar of an input or output. An output feeds the input that has the same address. */
interface Component {
  readonly address: number | string;
  readonly type: ScalarType;
  readonly interpolation: Varying['interpolation'];
}

/** One scalar of an input. `index` is its position in the row of a vertex, or -1 if no output feeds it. */
interface Source extends Component {
  readonly index: number;
}

/** The barycentric weights of the three corners at a point, with and without perspective correction. */
export interface Weights {
  readonly smooth: Vector;
  readonly noperspective: Vector;
}

function componentsOf(variable: Variable): Component[] {
  const { builtin } = variable.decorations;
  return slotsOf(variable, variable.space === 'input' ? 'fragment' : 'vertex').flatMap((slot) => {
    const { scalar, length } = slot.type;
    const width = scalar.bits === 64 ? 2 : 1;
    return Array.from({ length }, (_, i) => ({
      address: builtin ? `${builtin} ${slot.path} ${i}` : firstComponent(slot) + i * width,
      type: scalar,
      interpolation: scalar.class === 'float' && width === 1 ? slot.interpolation : 'flat',
    }));
  });
}

/** The links between the outputs of a vertex shader and the inputs that a fragment shader reads. */
export class Varyings {
  /** The outputs that feed some input. The row of a vertex starts with their scalars. */
  readonly outputs: readonly Variable[];
  private readonly sources = new Map<Variable, readonly Source[]>();

  constructor(outputs: readonly Variable[], inputs: readonly Variable[]) {
    const addressesOf = (variable: Variable): Component['address'][] =>
      componentsOf(variable).map(({ address }) => address);
    const wanted = new Set(inputs.flatMap(addressesOf));
    this.outputs = outputs.filter((output) => addressesOf(output).some((address) => wanted.has(address)));
    const indices = new Map(this.outputs.flatMap(addressesOf).map((address, i) => [address, i]));
    for (const input of inputs) {
      const sources = componentsOf(input).map((part) => ({ ...part, index: indices.get(part.address) ?? -1 }));
      if (sources.some(({ index }) => index >= 0)) this.sources.set(input, sources);
    }
  }

  /** Whether every input is the same all over the primitive. */
  areConstant(primitive: Primitive): boolean {
    const isConstant = ({ index, interpolation }: Source): boolean =>
      index < 0 ||
      interpolation === 'flat' ||
      [1, 2].every((corner) => Object.is(primitive.scalar(0, index), primitive.scalar(corner, index)));
    return [...this.sources.values()].every((sources) => sources.every(isConstant));
  }

  /** Returns the position of an input's scalar in the row of a vertex, or -1 if no output feeds it. */
  indexOf(input: Variable, scalar: number): number {
    return this.sources.get(input)?.[scalar].index ?? -1;
  }

  /** Interpolates an input at a point. Returns undefined if no output feeds it. */
  interpolate(input: Variable, primitive: Primitive, weights: Weights): Value | undefined {
    const sources = this.sources.get(input);
    let next = 0;
    return sources && assemble(input.type, () => interpolateScalar(sources[next++], primitive, weights));
  }
}

function interpolateScalar(source: Source, primitive: Primitive, weights: Weights): Scalar {
  const { index, type, interpolation = 'smooth' } = source;
  if (index < 0) return asScalar(filledWith(type, 0));
  const a = primitive.scalar(0, index);
  const b = primitive.scalar(1, index);
  const c = primitive.scalar(2, index);
  // The checker marks an unset scalar with a symbol, which must reach the fragment stage unchanged.
  if (interpolation === 'flat' || typeof a !== 'number' || (a === b && a === c)) return a;
  if (typeof b !== 'number') return b;
  if (typeof c !== 'number') return c;
  const weight = interpolation === 'noperspective' ? weights.noperspective : weights.smooth;
  return wrapper(type)(a * weight[0] + b * weight[1] + c * weight[2]);
}
